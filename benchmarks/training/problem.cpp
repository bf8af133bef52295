#include "training/problem.hpp"

#include <netbake/detail/random_stream.hpp>

#include <fmt/format.h>

#include "engine/engine.hpp"
#include "fit/errors.hpp"
#include "support/numbers.hpp"

namespace netbake::benchmarks {
namespace {

// These differ from the teacher's own seed, so that no run starts at the answer.
constexpr std::uint64_t noise_seed = 2;
constexpr std::uint64_t first_start_seed = 100;

}  // namespace

std::vector<std::string> listed_problems() {
    return {"1-5-1x41",    "8-10-1x1030",   "4-30-1x9568",   "13-40-1x20000",
            "6-16-3x2000", "12-20-10x2000", "3-10-10-1x500", "8-16-12-4x3000"};
}

std::vector<std::string> drawn_problems(std::size_t count, std::uint64_t seed) {
    detail::random_stream random{seed};
    const auto between = [&](std::uint64_t low, std::uint64_t high) { return low + random.next() % (high - low + 1); };

    std::vector<std::string> problems;
    for (std::size_t k = 0; k < count; ++k) {
        // Every four problems cover one hidden layer and two, with one output and with several.
        const std::size_t hidden_layers = 1 + k % 2;
        const bool has_one_output = k % 4 < 2;

        std::string shape = fmt::to_string(between(1, 16));
        for (std::size_t layer = 0; layer < hidden_layers; ++layer) shape += fmt::format("-{}", between(3, 20));
        const std::uint64_t outputs = has_one_output ? 1 : between(2, 6);
        const std::uint64_t rows = between(100, 4000);
        problems.push_back(fmt::format("{}-{}x{}", shape, outputs, rows));
    }
    return problems;
}

training_problem::training_problem(const std::string& written_name)
    : name(written_name),
      rows(generator::parse_count(name.substr(name.find('x') + 1), "the rows after x", 1)),
      teacher(name.substr(0, name.find('x')) + ":tansig", rows),
      targets(teacher.expected) {
    detail::random_stream noise{noise_seed};
    for (double& target : targets) target += noise_size * noise.symmetric();
}

std::vector<double> training_problem::starting_parameters(std::uint64_t seed) const {
    std::vector<double> parameters(teacher.stack.parameters.size());
    generator::randomize(teacher.stack.layers, {}, first_start_seed + seed, parameters);
    return parameters;
}

double training_problem::mean_squared_error(std::span<const double> parameters) const {
    return generator::trainer_error(teacher.stack.layers, parameters, {teacher.inputs.data(), targets.data(), rows},
                                    performance::mse);
}

double training_problem::jacobian_cost() const {
    return static_cast<double>(rows * generator::curvature_cost(teacher.stack.layers));
}

}  // namespace netbake::benchmarks
