#include "training/problem.hpp"

#include <netbake/detail/initialize.hpp>

#include <fmt/format.h>

#include "fit/errors.hpp"
#include "support/numbers.hpp"
#include "support/timing.hpp"
#include "training/trainer_for.hpp"

namespace netbake::benchmarks {

using namespace generator;

std::vector<std::string> listed_problems() {
    return {"1-5-1x41",    "8-10-1x1030",   "4-30-1x9568",   "13-40-1x20000",
            "6-16-3x2000", "12-20-10x2000", "3-10-10-1x500", "8-16-12-4x3000"};
}

std::vector<std::string> drawn_problems(std::size_t count, std::uint64_t seed) {
    detail::random_stream random{seed};
    const auto between = [&](std::uint64_t low, std::uint64_t high) { return low + random.next() % (high - low + 1); };
    std::vector<std::string> problems;
    for (std::size_t k = 0; k < count; ++k) {
        std::string shape = fmt::to_string(between(1, 16));
        for (std::size_t hidden = 0; hidden <= k % 2; ++hidden) shape += fmt::format("-{}", between(3, 20));
        shape += fmt::format("-{}", k / 2 % 2 == 0 ? 1 : between(2, 6));
        problems.push_back(fmt::format("{}x{}", shape, between(100, 4000)));
    }
    return problems;
}

training_problem::training_problem(const std::string& written)
    : name(written),
      rows(parse_count(written.substr(written.find('x') + 1), "the rows after x", 1)),
      teacher(written.substr(0, written.find('x')) + ":tansig", rows) {
    detail::random_stream noise{2};
    for (double& target : targets) target += 0.1 * noise.symmetric();
}

std::vector<double> training_problem::start(std::uint64_t seed) const {
    std::vector<double> parameters(teacher.stack.parameters.size());
    randomize(teacher.stack.layers, {}, 100 + seed, parameters);
    return parameters;
}

double training_problem::error(std::span<const double> parameters) const {
    return trainer_error(teacher.stack.layers, parameters, {teacher.inputs.data(), targets.data(), rows},
                         performance::mse);
}

void run_with_engine(const training_problem& problem, std::size_t threads, const training_request& request,
                     training_reply& reply) {
    const std::span parameters(request.trained, problem.teacher.stack.parameters.size());
    std::copy_n(request.start, parameters.size(), parameters.begin());
    const epoch_observer observer = [](const epoch_report&, std::span<const double>) { return true; };
    reply.passes = with_trainer(request, [&](any_trainer trainer, stop_rules rules) {
        const training_job job{
            problem.teacher.stack.layers, trainer, rules, {request.inputs, request.targets, request.rows}, {}, threads};
        std::size_t epochs = 0;
        reply.seconds = seconds_for([&] { epochs = train_parameters(job, parameters, observer).epochs; });
        return epochs;
    });
}

}  // namespace netbake::benchmarks
