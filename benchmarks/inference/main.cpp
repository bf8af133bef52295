// Times emitted code and `bake` beside their peers, and prints a Markdown table for each way of calling them.

#include <map>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "emit/emit.hpp"
#include "formats/names.hpp"
#include "inference/contest.hpp"
#include "inference/workshop.hpp"
#include "timing.hpp"

namespace netbake::benchmarks {
namespace {

using namespace generator;

struct options {
    toolchain tools;
    std::vector<std::string> shapes;
    std::size_t drawn = 0;
    std::uint64_t seed = 1;
    std::vector<std::string> usage_names{"call", "batch"};
    std::size_t rounds = 25;
};

struct lineup {
    std::vector<recipe> ours, peers;

    std::vector<recipe> all() const {
        std::vector<recipe> both = ours;
        both.insert(both.end(), peers.begin(), peers.end());
        return both;
    }
};

lineup lineup_for(const options&) {
    const std::filesystem::path folder = NETBAKE_CONTENDERS;
    return {{{"emitted", folder / "emitted.cpp", R"(-DMODEL=exact '-DMODEL_HEADER="exact.hpp"')"},
             {"bake", folder / "bake.cpp"}},
            {{"Eigen", folder / "eigen.cpp"}}};
}

void print_row(std::string_view first, const std::vector<std::string>& cells) {
    fmt::print("| {:<38} | {:>9} |\n", first, fmt::join(cells, " | "));
    std::fflush(stdout);
}

void print_table(const options& given, const usage& use, std::span<const inference_case> cases,
                 std::span<const std::vector<contender>> fields, std::size_t ours) {
    std::vector<std::string> cells;
    for (const contender& each : fields.front()) cells.push_back(each.name);
    for (std::size_t k = 0; k < ours; ++k) cells.push_back(cells[k] + " x");
    fmt::print("\n");
    print_row(fmt::format("{}, ns per row", use.name), cells);
    print_row("---", std::vector<std::string>(cells.size(), "--:"));

    std::vector<std::vector<double>> leads(ours);
    for (std::size_t c = 0; c < cases.size(); ++c) {
        const std::vector<double> times = run_contest(cases[c], fields[c], use, given.tools.number_type, given.rounds);
        cells.clear();
        for (const double time : times)
            cells.push_back(fmt::format("{:.{}f}", time, time < 10 ? 2 : time < 100 ? 1 : 0));
        for (std::size_t k = 0; k < ours; ++k) {
            leads[k].push_back(std::ranges::min(std::span(times).subspan(ours)) / times[k]);
            cells.push_back(fmt::format("{:.2f}", leads[k].back()));
        }
        print_row(cases[c].shape, cells);
    }
    cells.assign(fields.front().size(), "");
    for (const auto& each : leads) cells.push_back(fmt::format("{:.2f}", geometric_mean(each)));
    print_row("geometric mean", cells);
}

void run(const options& given) {
    std::vector<std::string> shapes = given.shapes.empty() && given.drawn == 0 ? listed_shapes() : given.shapes;
    for (std::string& shape : drawn_shapes(given.drawn, given.seed)) shapes.push_back(std::move(shape));
    const std::vector<inference_case> cases(shapes.begin(), shapes.end());

    const lineup entrants = lineup_for(given);
    workshop shop(NETBAKE_WORKSHOP, given.tools);
    for (const inference_case& subject : cases) {
        shop.provide(subject, "exact.hpp",
                     emit_cpp({to_graph(subject.stack)}, {"exact", given.tools.number_type}).text);
        for (const recipe& each : entrants.all()) shop.order(subject, each);
    }
    shop.build();

    std::vector<std::vector<contender>> fields;
    for (const inference_case& subject : cases) {
        std::vector<contender>& field = fields.emplace_back();
        for (const recipe& each : entrants.all()) field.push_back({each.name, shop.load(subject, each)});
    }
    fmt::print("{} {}, {}; x is the fastest peer's time over that contender's\n", given.tools.compiler,
               given.tools.flags, name_in(precision_names, given.tools.number_type));
    for (const std::string& name : given.usage_names) {
        print_table(given, *std::ranges::find(usages, name, &usage::name), cases, fields, entrants.ours.size());
    }
}

}  // namespace
}  // namespace netbake::benchmarks

int main(int argc, char** argv) {
    using namespace netbake::benchmarks;
    options given;
    std::vector<std::string> usage_names(usages.size());
    std::ranges::transform(usages, usage_names.begin(), &usage::name);
    CLI::App app("Times netbake's inference beside its peers.");
    app.option_defaults()->always_capture_default();
    app.add_option("shapes", given.shapes,
                   "Such as 8-10-1:tansig or 64-64-10:relu:softmax, in place of the usual ones");
    app.add_option("--draw", given.drawn, "Shapes to draw at random, in place of the usual ones");
    app.add_option("--seed", given.seed, "For the drawn shapes");
    app.add_option("--compiler", given.tools.compiler, "For every contender");
    app.add_option("--flags", given.tools.flags, "For every contender");
    app.add_flag_callback("--double", [&] { given.tools.number_type = precision::f64; }, "In place of float");
    app.add_option("--usage", given.usage_names)->delimiter(',')->check(CLI::IsMember(usage_names));
    app.add_option("--rounds", given.rounds, "The best of this many counts");
    CLI11_PARSE(app, argc, argv);
    try {
        run(given);
    } catch (const std::exception& failure) {
        fmt::print(stderr, "error: {}\n", failure.what());
        return 1;
    }
}
