/// Times the tool's and the library's trainers beside their peers, and prints a Markdown table for each kind of work.
/// docs/training-speed.md has the results, and the commands that make them.

#include <algorithm>
#include <cmath>
#include <exception>
#include <filesystem>
#include <functional>
#include <iterator>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "support/table.hpp"
#include "support/timing.hpp"
#include "support/workshop.hpp"
#include "training/contest.hpp"
#include "training/fashion.hpp"
#include "training/problem.hpp"

namespace netbake::benchmarks {
namespace {

struct options {
    std::vector<std::string> problems;
    std::vector<std::string> tables{"trainlm", "gradient", "online"};
    std::size_t drawn = 0;
    std::size_t rounds = 5;
    std::uint64_t seed = 1;
    std::string fashion_folder = "/usr/share/datasets/fashion-mnist";
    std::string python;
    toolchain tools{.number_type = generator::precision::f64};
};

const std::filesystem::path contenders_folder = NETBAKE_CONTENDERS;
const recipe library{"library", contenders_folder / "library.cpp"};
const recipe tiny_solver{"TinySolver", contenders_folder / "tiny_solver.cpp"};
const recipe fann{"FANN", contenders_folder / "fann.cpp", "", "-lfloatfann"};

/// Problems with more multiply-adds for a Jacobian are not run to the goal, which would take most of the benchmark's
/// time.
constexpr double largest_cost_to_goal = 5e7;

/// A time for each contender, or none if the problem is left out of the table.
using times = std::vector<double>;

/// The last contender is the one to beat. After the times come the others' leads over it.
void print_table(const std::string& title, const std::vector<std::string>& contender_names,
                 std::span<const training_problem> problems,
                 const std::function<times(const training_problem&)>& measure) {
    const std::size_t lead_count = contender_names.size() - 1;
    std::vector<std::string> headings = contender_names;
    for (std::size_t k = 0; k < lead_count; ++k) headings.push_back(contender_names[k] + " x");
    print_heading(title, headings);

    std::vector<std::vector<double>> leads_by_contender(lead_count);
    for (const training_problem& problem : problems) {
        const times measured = measure(problem);
        if (measured.empty()) continue;
        std::vector<std::string> cells;
        for (const double time : measured) cells.push_back(figure(time));
        for (std::size_t k = 0; k < lead_count; ++k) {
            const double lead = measured.back() / measured[k];
            cells.push_back(figure(lead));
            const bool both_finished = std::isnormal(lead);
            if (both_finished) leads_by_contender[k].push_back(lead);
        }
        print_row(problem.name, cells);
    }

    std::vector<std::string> means(contender_names.size());
    for (const std::vector<double>& leads : leads_by_contender) means.push_back(figure(geometric_mean(leads)));
    print_row("geometric mean", means);
}

class training_benchmark {
public:
    /// Makes the problems, and compiles the contenders for their shapes.
    explicit training_benchmark(const options& given) : given_(given), builder_(NETBAKE_WORKSHOP, given.tools) {
        std::vector<std::string> names = given.problems.empty() ? listed_problems() : given.problems;
        std::ranges::move(drawn_problems(given.drawn, given.seed), std::back_inserter(names));
        for (const std::string& name : names) problems_.emplace_back(name);

        std::set<std::string> shapes;
        for (const training_problem& problem : problems_) {
            const bool is_new_shape = shapes.insert(problem.teacher.shape).second;
            if (!is_new_shape) continue;
            for (const recipe& each : {library, tiny_solver, fann}) builder_.order(problem.teacher, each);
        }
        builder_.build();
    }

    void print(const std::string& table) const {
        if (table == "trainlm") print_passes("trainlm, us per Jacobian", method::levenberg_marquardt, tiny_solver);
        if (table == "gradient") print_passes("gradient, us per epoch", method::rprop, fann);
        if (table == "online") print_passes("online, us per epoch", method::online, fann);
        if (table == "goal") print_time_to_goal();
        if (table == "threads") print_gain_from_threads();
        if (table == "adam") race_on_fashion_mnist(given_.fashion_folder, given_.python);
    }

private:
    /// The tool, the library, then the peer.
    std::vector<contender> contenders_for(const training_problem& problem, const recipe& peer) const {
        const auto compiled = [&](const recipe& source) {
            return builder_.find<decltype(run_request)>(problem.teacher, source, "run_request");
        };
        return {tool_contender(problem, 1), compiled(library), compiled(peer)};
    }

    void print_passes(const std::string& title, method kind, const recipe& peer) const {
        print_table(title, {"tool", library.name, peer.name}, problems_, [&](const training_problem& problem) {
            return time_passes(contenders_for(problem, peer), problem, kind,
                               schedule_for(problem, kind, given_.rounds));
        });
    }

    void print_time_to_goal() const {
        const auto measure = [&](const training_problem& problem) {
            if (problem.jacobian_cost() > largest_cost_to_goal) return times{};
            return time_to_goal(contenders_for(problem, tiny_solver), problem);
        };
        print_table("trainlm, us to the goal", {"tool", library.name, tiny_solver.name}, problems_, measure);
    }

    /// Only a large problem has enough work to share. With no slow peer to wait for, its runs can be longer.
    void print_gain_from_threads() const {
        const auto measure = [](const training_problem& problem) {
            if (!is_large(problem)) return times{};
            const std::vector contenders{tool_contender(problem, 2), tool_contender(problem, 1)};
            return time_passes(contenders, problem, method::levenberg_marquardt, {.epochs = 10, .rounds = 2});
        };
        print_table("trainlm, us per Jacobian", {"2 threads", "1 thread"}, problems_, measure);
    }

    const options& given_;
    workshop builder_;
    std::vector<training_problem> problems_;
};

void add_options(CLI::App& app, options& given) {
    app.option_defaults()->always_capture_default();
    app.add_option("problems", given.problems, "A shape and its rows, such as 8-10-1x1030, in place of the usual ones");
    app.add_option("--draw", given.drawn, "Further problems to draw at random");
    app.add_option("--seed", given.seed, "For the drawn problems");
    app.add_option("--flags", given.tools.flags, "For the library and TinySolver");
    app.add_option("--tables", given.tables, "Which tables to print")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember({"trainlm", "gradient", "online", "goal", "threads", "adam"}));
    app.add_option("--rounds", given.rounds, "The best of this many counts; more for small problems, two for large");
    app.add_option("--fashion", given.fashion_folder, "For adam: the folder of Debian's dataset-fashion-mnist");
    app.add_option("--python", given.python, "For adam: an interpreter that has PyTorch");
}

}  // namespace
}  // namespace netbake::benchmarks

int main(int argc, char** argv) {
    using namespace netbake::benchmarks;
    options given;
    CLI::App app("Times netbake's training beside its peers.");
    add_options(app, given);
    CLI11_PARSE(app, argc, argv);
    try {
        const training_benchmark benchmark(given);
        for (const std::string& table : given.tables) benchmark.print(table);
    } catch (const std::exception& failure) {
        fmt::print(stderr, "error: {}\n", failure.what());
        return 1;
    }
}
