// Times emitted code and `bake` beside their peers, and prints a Markdown table for each way of calling them.

#include <tuple>

#include <sys/resource.h>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "inference/contest.hpp"
#include "model/names.hpp"
#include "support/table.hpp"
#include "support/timing.hpp"
#include "support/workshop.hpp"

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
    double input_size = 1;
    bool is_portable = false;
    bool times_compiler = false;
    std::string onnxruntime;
    std::vector<std::tuple<std::string, std::string, std::string>> peers;
};

const std::filesystem::path contenders_folder = NETBAKE_CONTENDERS;
constexpr std::string_view within_one_percent = "1%";

/// netbake's contenders come first.
struct lineup {
    std::vector<recipe> recipes;
    std::size_t ours = 0;
};

std::string header_flags(std::string_view model, std::string_view more = "") {
    return fmt::format(R"(-DMODEL={0} '-DMODEL_HEADER="{0}.hpp"' {1})", model, more);
}

lineup entrants_for(const options& given, const usage& use) {
    const std::filesystem::path& folder = contenders_folder;
    if (use.differentiates()) {
        return {{{"jacobian", folder / "emitted.cpp", header_flags("exact", "-DJACOBIAN")},
                 {"baked", folder / "bake.cpp", "-DJACOBIAN"},
                 {"by calls", folder / "differences.cpp", header_flags("exact", "-DIN_BATCH=false")},
                 {"by batch", folder / "differences.cpp", header_flags("exact", "-DIN_BATCH=true")}},
                2};
    }
    lineup all{{{"emitted", folder / "emitted.cpp", header_flags("exact")},
                {"bake", folder / "bake.cpp"},
                {std::string(within_one_percent), folder / "emitted.cpp", header_flags("rough")},
                {"Eigen", folder / "eigen.cpp"},
                {"loops", folder / "loops.cpp", "-ffast-math"}},
               3};
    // A tolerance holds on typical inputs only.
    if (given.input_size != 1) all.recipes.erase(all.recipes.begin() + static_cast<std::ptrdiff_t>(--all.ours));
    if (!given.onnxruntime.empty()) {
        all.recipes.push_back({"ORT", folder / "onnxruntime.cpp",
                               fmt::format("-O1 '-I{}/include/onnxruntime/core/session'", given.onnxruntime),
                               fmt::format("'-L{0}/lib' '-Wl,-rpath,{0}/lib' -lonnxruntime", given.onnxruntime)});
    }
    for (const auto& [name, source, flags] : given.peers) all.recipes.push_back({name, source, flags});
    return all;
}

/// Portable code is built as for a package that must run anywhere. These flags follow the others, and so overrule them.
lineup lineup_for(const options& given, const usage& use) {
    lineup all = entrants_for(given, use);
    const std::size_t with_our_flags = use.differentiates() ? all.recipes.size() : all.ours;
    for (std::size_t k = 0; given.is_portable && k < with_our_flags; ++k) all.recipes[k].flags += " -O2 -march=x86-64";
    return all;
}

void provide_headers(const workshop& shop, const network_case& subject, precision number_type) {
    const network_case typical(subject.shape);
    shop.provide(subject, "exact.hpp", subject.header("exact", {.number_type = number_type}));
    shop.provide(
        subject, "rough.hpp",
        subject.header(
            "rough", {.number_type = number_type, .tolerance = typical.output_range() / 100, .data = typical.inputs}));
}

void print_table(const lineup& entrants, std::span<const network_case> cases, const workshop& shop,
                 const contest_rules& rules) {
    std::vector<std::string> cells(entrants.recipes.size());
    std::ranges::transform(entrants.recipes, cells.begin(), &recipe::name);
    if (!rules.use.differentiates()) cells.emplace_back("limit");
    const std::size_t time_columns = cells.size();
    for (std::size_t k = 0; k < entrants.ours; ++k) cells.push_back(cells[k] + " x");
    print_heading(fmt::format("{}, ns per row", rules.use.name), cells);

    std::vector<std::vector<double>> leads(entrants.ours);
    for (const network_case& subject : cases) {
        std::vector<contender> field;
        for (const recipe& each : entrants.recipes) {
            std::span<const way> ways;
            shop.find<decltype(enter)>(subject, each, "enter")(subject.stack.parameters.data(), &ways);
            field.push_back({each.name, ways, each.name == within_one_percent ? subject.output_range() / 100 : 0});
        }
        const auto [times, limit] = run_contest(subject, field, rules);
        cells.clear();
        bool is_beaten = false;
        for (std::size_t k = 0; k < times.size(); ++k) {
            cells.push_back(figure(times[k]));
            is_beaten = is_beaten || (field[k].tolerance == 0 && times[k] < limit);
        }
        if (!rules.use.differentiates()) cells.push_back(figure(limit) + (is_beaten ? " beaten" : ""));
        for (std::size_t k = 0; k < entrants.ours; ++k) {
            leads[k].push_back(std::ranges::min(std::span(times).subspan(entrants.ours)) / times[k]);
            cells.push_back(figure(leads[k].back()));
        }
        print_row(subject.shape, cells);
    }
    cells.assign(time_columns, "");
    for (const auto& each : leads) cells.push_back(figure(geometric_mean(each)));
    print_row("geometric mean", cells);
}

/// The memory is the most that any compiler has taken so far.
void print_compile_costs(const options& given, std::span<const network_case> cases) {
    print_heading("compiling predict and predict_batch", {"seconds", "MiB"});
    for (const network_case& subject : cases) {
        workshop shop(NETBAKE_WORKSHOP, given.tools);
        std::filesystem::remove_all(shop.folder_of(subject));
        shop.provide(subject, "exact.hpp", subject.header("exact", {.number_type = given.tools.number_type}));
        shop.order(subject, {"emitted", contenders_folder / "emitted.cpp", header_flags("exact")});
        const double seconds = seconds_for([&] { shop.build(); });
        rusage children{};
        getrusage(RUSAGE_CHILDREN, &children);
        print_row(subject.shape, {figure(seconds), figure(static_cast<double>(children.ru_maxrss) / 1024)});
    }
}

void run(const options& given) {
    std::vector<std::string> shapes = given.shapes.empty() && given.drawn == 0 ? listed_shapes() : given.shapes;
    for (std::string& shape : drawn_shapes(given.drawn, given.seed)) shapes.push_back(std::move(shape));
    std::vector<network_case> cases;
    cases.reserve(shapes.size());
    for (const std::string& shape : shapes) cases.emplace_back(shape, case_rows, given.input_size);
    if (given.times_compiler) return print_compile_costs(given, cases);
    fmt::print("{} {}, {}; x is the fastest peer's time over that contender's\n", given.tools.compiler,
               given.tools.flags, name_in(precision_names, given.tools.number_type));

    const recipe probing{"probes", contenders_folder / "probes.cpp"};
    for (const std::string& name : given.usage_names) {
        const usage& use = *std::ranges::find(usages, name, &usage::name);
        const lineup entrants = lineup_for(given, use);
        workshop shop(NETBAKE_WORKSHOP, given.tools);
        shop.order(cases.front(), probing);
        for (const network_case& subject : cases) {
            if (&name == given.usage_names.data()) provide_headers(shop, subject, given.tools.number_type);
            for (const recipe& each : entrants.recipes) shop.order(subject, each);
        }
        shop.build();
        print_table(entrants, cases, shop,
                    {use, given.tools.number_type, given.rounds,
                     *shop.find<const hardware_probes>(cases.front(), probing, "probes")});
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
    app.add_flag("--portable", given.is_portable, "Build netbake with plain -O2, and only its peers with --flags");
    app.add_option("--usage", given.usage_names)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(usage_names));
    app.add_option("--input-size", given.input_size, "1e-40 gives subnormal inputs, and 30 saturates activations");
    app.add_flag("--compile-cost", given.times_compiler, "Time the compiler on the emitted header instead");
    app.add_option("--rounds", given.rounds, "The best of this many counts");
    app.add_option("--onnxruntime", given.onnxruntime, "The folder where conda-forge's onnxruntime-cpp is installed")
        ->envname("ONNXRUNTIME");
    app.add_option("--peer", given.peers, "A name, a source file like those in contenders/, and flags for it");
    CLI11_PARSE(app, argc, argv);
    try {
        run(given);
    } catch (const std::exception& failure) {
        fmt::print(stderr, "error: {}\n", failure.what());
        return 1;
    }
}
