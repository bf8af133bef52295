// Times the tool's and the library's trainers beside their peers, and prints a Markdown table for each kind of work.

#include <set>

#include <CLI/CLI.hpp>

#include "engine/engine.hpp"
#include "support/error.hpp"
#include "support/table.hpp"
#include "support/timing.hpp"
#include "support/workshop.hpp"
#include "training/fashion.hpp"
#include "training/problem.hpp"

namespace netbake::benchmarks {
namespace {

struct options {
    std::vector<std::string> problems, tables{"trainlm", "gradient", "online"};
    std::size_t drawn = 0, rounds = 5;
    std::uint64_t seed = 1;
    std::string fashion = "/usr/share/datasets/fashion-mnist", python;
};

const std::filesystem::path contenders_folder = NETBAKE_CONTENDERS;
const recipe library{"library", contenders_folder / "library.cpp"};
const recipe tiny_solver{"TinySolver", contenders_folder / "tiny_solver.cpp"};
const recipe fann{"FANN", contenders_folder / "fann.cpp", "", "-lfloatfann"};

using contender = std::function<void(const training_request&, training_reply&)>;

contender engine(const training_problem& problem, std::size_t threads) {
    return [&problem, threads](const auto& request, auto& reply) { run_with_engine(problem, threads, request, reply); };
}

/// The tool, the library, then the peer.
std::vector<contender> field_for(const workshop& shop, const training_problem& problem, work kind) {
    std::vector<contender> field{engine(problem, 1)};
    for (const recipe& each : {library, kind == work::trainlm ? tiny_solver : fann}) {
        field.emplace_back([run = shop.find<decltype(run_request)>(problem.teacher, each, "run_request")](
                               const auto& request, auto& reply) { run(&request, &reply); });
    }
    return field;
}

/// Throws unless the error falls. A run that misses its goal takes for ever.
training_reply attempt(const contender& who, const training_problem& problem, work kind, std::uint64_t seed,
                       std::size_t epochs, double goal = 0) {
    const std::vector<double> start = problem.start(seed);
    std::vector<double> trained(start.size());
    training_reply reply;
    who({kind, problem.teacher.inputs.data(), problem.targets.data(), problem.rows, start.data(), trained.data(),
         epochs, goal},
        reply);
    const double error = problem.error(trained);
    if (!(error < problem.error(start))) throw generator::error("a contender learnt nothing on " + problem.name);
    if (goal > 0 && error > goal * 1.001) reply.seconds = HUGE_VAL;
    return reply;
}

double cost_of_jacobian(const training_problem& problem) {
    return static_cast<double>(problem.rows * generator::curvature_cost(problem.teacher.stack.layers));
}

/// Each contender's best microseconds for a pass, as they take turns.
std::vector<double> time_passes(std::span<const contender> field, const training_problem& problem, work kind,
                                std::size_t rounds, std::size_t epochs_if_large = 3) {
    const bool is_large = cost_of_jacobian(problem) > 1e8;
    const std::size_t epochs = kind == work::trainlm ? (is_large ? epochs_if_large : 10)
                               : problem.rows > 5000 ? 10
                                                     : 30;
    std::vector<double> best(field.size(), HUGE_VAL);
    for (std::size_t round = 0; round < (is_large ? 2 : problem.rows < 1000 ? 10 * rounds : rounds); ++round) {
        for (std::size_t k = 0; k < field.size(); ++k) {
            const training_reply reply = attempt(field[k], problem, kind, 0, epochs);
            best[k] = std::min(best[k], 1e6 * reply.seconds / static_cast<double>(reply.passes));
        }
    }
    return best;
}

/// Each contender's median microseconds to the goal, over the same five starts.
std::vector<double> time_to_goal(std::span<const contender> field, const training_problem& problem) {
    std::vector<std::array<double, 5>> seconds(field.size());
    for (std::size_t seed = 0; seed < 5; ++seed) {
        for (std::size_t k = 0; k < field.size(); ++k)
            seconds[k][seed] = attempt(field[k], problem, work::trainlm, seed, 100, problem.goal).seconds;
    }
    std::vector<double> medians;
    for (auto& each : seconds) std::ranges::sort(each), medians.push_back(1e6 * each[2]);
    return medians;
}

/// The last contender is the one to beat. A problem that `measure` gives no times for is left out.
void print_table(const std::string& title, std::vector<std::string> cells, std::span<const training_problem> problems,
                 const std::function<std::vector<double>(const training_problem&)>& measure) {
    const std::size_t contenders = cells.size();
    std::vector<std::vector<double>> leads(contenders - 1);
    for (std::size_t k = 0; k < leads.size(); ++k) cells.push_back(cells[k] + " x");
    print_heading(title, cells);
    for (const training_problem& problem : problems) {
        const std::vector<double> times = measure(problem);
        if (times.empty()) continue;
        std::ranges::transform(times, cells.begin(), figure);
        for (std::size_t k = 0; k < leads.size(); ++k) {
            const double lead = times.back() / times[k];
            cells[contenders + k] = figure(lead);
            if (std::isnormal(lead)) leads[k].push_back(lead);
        }
        print_row(problem.name, cells);
    }
    cells.assign(contenders, "");
    for (const auto& each : leads) cells.push_back(figure(geometric_mean(each)));
    print_row("geometric mean", cells);
}

void print_named_table(const std::string& name, const options& given, const workshop& shop,
                       std::span<const training_problem> problems) {
    using times = std::vector<double>;
    if (name == "adam") return race_on_fashion_mnist(given.fashion, given.python);
    if (name == "threads") {
        return print_table("trainlm, us per Jacobian", {"2 threads", "1 thread"}, problems, [&](const auto& problem) {
            const std::array field{engine(problem, 2), engine(problem, 1)};
            return cost_of_jacobian(problem) < 1e8 ? times{}
                                                   : time_passes(field, problem, work::trainlm, given.rounds, 10);
        });
    }
    if (name == "goal") {
        return print_table(
            "trainlm, us to the goal", {"tool", "library", "TinySolver"}, problems, [&](const auto& problem) {
                return cost_of_jacobian(problem) > 5e7 ? times{}
                                                       : time_to_goal(field_for(shop, problem, work::trainlm), problem);
            });
    }
    const work kind = name == "trainlm" ? work::trainlm : name == "online" ? work::online : work::gradient;
    print_table(name + (kind == work::trainlm ? ", us per Jacobian" : ", us per epoch"),
                {"tool", "library", kind == work::trainlm ? "TinySolver" : "FANN"}, problems, [&](const auto& problem) {
                    return time_passes(field_for(shop, problem, kind), problem, kind, given.rounds);
                });
}

void run(const options& given, const toolchain& tools) {
    std::vector<std::string> names = given.problems.empty() ? listed_problems() : given.problems;
    std::ranges::move(drawn_problems(given.drawn, given.seed), std::back_inserter(names));
    const std::vector<training_problem> problems(names.begin(), names.end());
    workshop shop(NETBAKE_WORKSHOP, tools);
    std::set<std::string> shapes;
    for (const training_problem& problem : problems) {
        if (!shapes.insert(problem.teacher.shape).second) continue;
        for (const recipe& each : {library, tiny_solver, fann}) shop.order(problem.teacher, each);
    }
    shop.build();
    for (const std::string& name : given.tables) print_named_table(name, given, shop, problems);
}

}  // namespace
}  // namespace netbake::benchmarks

int main(int argc, char** argv) {
    using namespace netbake::benchmarks;
    options given;
    toolchain tools{.number_type = netbake::generator::precision::f64};
    CLI::App app("Times netbake's training beside its peers.");
    app.option_defaults()->always_capture_default();
    app.add_option("problems", given.problems, "A shape and its rows, such as 8-10-1x1030, in place of the usual ones");
    app.add_option("--draw", given.drawn, "Further problems to draw at random");
    app.add_option("--seed", given.seed, "For the drawn problems");
    app.add_option("--flags", tools.flags, "For the library and TinySolver");
    app.add_option("--tables", given.tables)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember({"trainlm", "gradient", "online", "goal", "threads", "adam"}));
    app.add_option("--rounds", given.rounds, "The best of this many counts; more for small problems, two for large");
    app.add_option("--fashion", given.fashion, "For adam: the folder of Debian's dataset-fashion-mnist");
    app.add_option("--python", given.python, "For adam: an interpreter that has PyTorch");
    CLI11_PARSE(app, argc, argv);
    try {
        run(given, tools);
    } catch (const std::exception& failure) {
        fmt::print(stderr, "error: {}\n", failure.what());
        return 1;
    }
}
