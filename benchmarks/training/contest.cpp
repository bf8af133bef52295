#include "training/contest.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "engine/engine.hpp"
#include "support/error.hpp"
#include "support/timing.hpp"
#include "training/trainer_for.hpp"

namespace netbake::benchmarks {
namespace {

using namespace generator;

constexpr double microseconds_per_second = 1e6;

struct run_settings {
    method kind;
    std::uint64_t seed;  ///< of the starting weights
    std::size_t epochs;
    double goal = 0;
};

struct run_result {
    training_reply reply;
    double mean_squared_error;  ///< measured here, and not taken from the contender
};

run_result run_once(const contender& trainer, const training_problem& problem, const run_settings& settings) {
    const std::vector<double> start = problem.starting_parameters(settings.seed);
    std::vector<double> trained(start.size());
    const training_request request{.kind = settings.kind,
                                   .inputs = problem.teacher.inputs.data(),
                                   .targets = problem.targets.data(),
                                   .rows = problem.rows,
                                   .start = start.data(),
                                   .trained = trained.data(),
                                   .epochs = settings.epochs,
                                   .goal = settings.goal};
    training_reply reply;
    trainer(&request, &reply);

    const double final_error = problem.mean_squared_error(trained);
    const bool has_learnt = final_error < problem.mean_squared_error(start);  // which a NaN has not
    if (!has_learnt) throw error("a contender learnt nothing on " + problem.name);
    return {reply, final_error};
}

}  // namespace

contender tool_contender(const training_problem& problem, std::size_t threads) {
    return [&stack = problem.teacher.stack, threads](const training_request* request, training_reply* reply) {
        const std::span parameters(request->trained, stack.parameters.size());
        std::copy_n(request->start, parameters.size(), parameters.begin());
        const epoch_observer always_go_on = [](const epoch_report&, std::span<const double>) { return true; };

        reply->passes = with_trainer(*request, [&](any_trainer trainer, stop_rules rules) {
            const training_job job{stack.layers, trainer, rules, {request->inputs, request->targets, request->rows},
                                   {},           threads};
            std::size_t epochs = 0;
            reply->seconds = seconds_for([&] { epochs = train_parameters(job, parameters, always_go_on).epochs; });
            return epochs;
        });
    };
}

bool is_large(const training_problem& problem) { return problem.jacobian_cost() > 1e8; }

// The numbers here only keep a whole table to a few minutes, with each run long enough to time.
schedule schedule_for(const training_problem& problem, method kind, std::size_t usual_rounds) {
    schedule planned{.epochs = 10, .rounds = usual_rounds};
    if (kind != method::levenberg_marquardt && problem.rows <= 5000) planned.epochs = 30;
    if (problem.rows < 1000) planned.rounds = 10 * usual_rounds;
    if (is_large(problem)) {
        planned.rounds = 2;
        if (kind == method::levenberg_marquardt) planned.epochs = 3;
    }
    return planned;
}

std::vector<double> time_passes(std::span<const contender> contenders, const training_problem& problem, method kind,
                                schedule planned) {
    std::vector<double> best(contenders.size(), HUGE_VAL);
    for (std::size_t round = 0; round < planned.rounds; ++round) {
        for (std::size_t k = 0; k < contenders.size(); ++k) {
            const training_reply reply =
                run_once(contenders[k], problem, {.kind = kind, .seed = 0, .epochs = planned.epochs}).reply;
            const double per_pass = microseconds_per_second * reply.seconds / static_cast<double>(reply.passes);
            best[k] = std::min(best[k], per_pass);
        }
    }
    return best;
}

std::vector<double> time_to_goal(std::span<const contender> contenders, const training_problem& problem) {
    constexpr std::size_t start_count = 5;
    constexpr std::size_t most_epochs = 100;

    // A contender adds up its errors in an order of its own, so it may stop a rounding error short of the goal.
    constexpr double accepted_error = training_problem::goal * 1.001;

    std::vector<std::array<double, start_count>> seconds(contenders.size());
    for (std::size_t seed = 0; seed < start_count; ++seed) {
        const run_settings settings{
            .kind = method::levenberg_marquardt, .seed = seed, .epochs = most_epochs, .goal = training_problem::goal};
        for (std::size_t k = 0; k < contenders.size(); ++k) {
            const run_result result = run_once(contenders[k], problem, settings);
            seconds[k][seed] = result.mean_squared_error <= accepted_error ? result.reply.seconds : HUGE_VAL;
        }
    }

    std::vector<double> medians;
    for (std::array<double, start_count>& each : seconds) {
        std::ranges::sort(each);
        medians.push_back(microseconds_per_second * each[start_count / 2]);
    }
    return medians;
}

}  // namespace netbake::benchmarks
