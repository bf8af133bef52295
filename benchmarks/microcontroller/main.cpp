// Counts the instructions of a call on emulated Cortex-M processors, beside plain loops. They are not cycles.

#include <bit>
#include <fstream>
#include <future>

#include <CLI/CLI.hpp>

#include "microcontroller/loops.hpp"
#include "source/header.hpp"
#include "support/cases.hpp"
#include "support/error.hpp"
#include "support/table.hpp"
#include "support/timing.hpp"

namespace netbake::benchmarks {
namespace {

using namespace generator;
namespace fs = std::filesystem;

constexpr std::size_t measured_rows = 4;

enum class form { loops, c, cpp, int16, int8 };
constexpr std::array form_names{"loops", "C", "C++", "int16", "int8"};

struct processor {
    std::string name, flags, board;
    std::vector<form> forms;  ///< the loops first
};

const std::array processors{
    processor{"Cortex-M4F",
              "-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16",
              "mps2-an386",
              {form::loops, form::c, form::cpp, form::int8}},
    processor{"Cortex-M3", "-mcpu=cortex-m3", "mps2-an385", {form::loops, form::int16, form::int8}},
};

struct measurement {
    double instructions = 0;
    std::size_t stack = 0, code = 0, constants = 0;
};

std::string contender_text(const network_case& subject, form kind) {
    if (kind == form::int16 || kind == form::int8) {
        const integer_width width = kind == form::int8 ? integer_width::int8 : integer_width::int16;
        return subject.header("m", {.written_in = language::c, .integers = width}) + R"(
static m_int qx[m_input_count], qy[m_output_count];
void before(const float* x) { m_quantize(x, qx); }
void run(const float* x, float* y) { m_predict_int(qx, qy); }
void after(float* y) { m_dequantize(qy, y); })";
    }
    return fmt::format(
        "{0}\n{1}void before(const float* x) {{}}\n{1}void after(float* y) {{}}\n"
        "{1}void run(const float* x, float* y) {{ m{2}predict(x, y); }}\n",
        kind == form::loops ? plain_loops(subject.stack)
                            : subject.header("m", {kind == form::c ? language::c : language::cpp}),
        kind == form::cpp ? R"(extern "C" )" : "", kind == form::cpp ? "::" : "_");
}

/// The sizes are those of `run` linked alone, with what it needs from the libraries.
measurement measure(const network_case& subject, const processor& target, form kind) {
    const fs::path folder = fs::path(NETBAKE_WORKSHOP) / target.name / model_identifier(subject.shape) /
                            fmt::to_string(static_cast<int>(kind));
    const std::size_t inputs = subject.stack.layers.front().inputs, outputs = subject.stack.layers.back().neurons;
    fs::create_directories(folder);
    std::ofstream(folder / "m.c") << contender_text(subject, kind);
    std::ofstream(folder / "rows.h") << fmt::format(
        "#define OUTPUTS {}\n#define IS_SLOW {:d}\nstatic const float inputs[{}][{}] = {};\n", outputs,
        subject.stack.parameters.size() > 10000, measured_rows, inputs,
        float_list(std::span(subject.inputs).first(measured_rows * inputs)));
    const std::string command = fmt::format(
        R"(cd '{0}' && cc="arm-none-eabi-gcc -O2 {1} -ffunction-sections -fdata-sections -nostartfiles -Wl,--gc-sections" &&
$cc {2} -c m.c && $cc -e run m.o -lm -o alone.elf &&
$cc -I. -I'{3}' -T '{3}/mps2.ld' '{3}/board.c' '{4}/measure.c' m.o -lm -o m.elf &&
arm-none-eabi-size -A alone.elf | awk '/^.text/ {{t = $2}} /^.rodata/ {{r = $2}} END {{print t + 0, r + 0}}' > result &&
qemu-system-arm -M {5} -display none -semihosting -icount shift=0 -kernel m.elf 2>> result)",
        folder.string(), target.flags,
        kind == form::cpp     ? "-x c++ -std=c++17 -fno-exceptions"
        : kind == form::loops ? ""
                              : "-std=c99",
        NETBAKE_BOARD, NETBAKE_FIRMWARE, target.board);
    const std::string who = fmt::format("{} on {}", form_names[static_cast<std::size_t>(kind)], subject.shape);
    if (std::system(command.c_str()) != 0) throw error(who + " did not build or run");

    measurement result;
    std::ifstream printed(folder / "result");
    printed >> result.code >> result.constants >> result.instructions >> result.stack;
    const double allowed = 1e-5 + subject.output_range() * (kind == form::int8    ? 0.06
                                                            : kind == form::int16 ? 2e-3
                                                                                  : 1e-5);
    for (std::size_t k = 0; k < measured_rows * outputs; ++k) {
        std::int32_t bits = 0;
        if (!(printed >> bits) || !(std::abs(std::bit_cast<float>(bits) - subject.expected[k]) <= allowed))
            throw error(fmt::format("{} gives {}, not {}", who, std::bit_cast<float>(bits), subject.expected[k]));
    }
    return result;
}

void print_table(const processor& target, std::span<const network_case> cases) {
    std::vector<std::string> cells;
    cells.reserve(target.forms.size());
    for (const form kind : target.forms) cells.emplace_back(form_names[static_cast<std::size_t>(kind)]);
    print_heading(target.name, cells);
    std::vector<std::vector<double>> leads(cells.size());
    for (const network_case& subject : cases) {
        std::vector<std::future<measurement>> running;
        running.reserve(target.forms.size());
        for (const form kind : target.forms)
            running.push_back(std::async(std::launch::async, [&, kind] { return measure(subject, target, kind); }));
        double loops = 0;
        for (std::size_t k = 0; k < running.size(); ++k) {
            const measurement each = running[k].get();
            loops = k == 0 ? each.instructions : loops;
            leads[k].push_back(loops / each.instructions);
            cells[k] = fmt::format("{} ({}+{}, {})", each.instructions, each.code, each.constants, each.stack);
        }
        print_row(subject.shape, cells);
    }
    for (std::size_t k = 0; k < cells.size(); ++k) cells[k] = figure(geometric_mean(leads[k])) + "x";
    print_row("fewer instructions, geometric mean", cells);
}

}  // namespace
}  // namespace netbake::benchmarks

int main(int argc, char** argv) {
    using namespace netbake::benchmarks;
    std::vector<std::string> shapes{"8-10-1:tansig", "13-20-3:tansig", "8-32-32-4:tansig", "64-64-10:relu"};
    std::size_t drawn = 0;
    std::uint64_t seed = 1;
    CLI::App app("Counts instructions per call on emulated Cortex-M processors.");
    app.option_defaults()->always_capture_default();
    app.add_option("shapes", shapes);
    app.add_option("--draw", drawn, "Further shapes to draw at random");
    app.add_option("--seed", seed, "For the drawn shapes");
    CLI11_PARSE(app, argc, argv);
    try {
        std::ranges::move(drawn_shapes(drawn, seed), std::back_inserter(shapes));
        const std::vector<network_case> cases(shapes.begin(), shapes.end());
        fmt::print("Instructions per call, not cycles (bytes of code + of constants in flash, bytes of stack)\n");
        for (const processor& target : processors) print_table(target, cases);
    } catch (const std::exception& failure) {
        fmt::print(stderr, "error: {}\n", failure.what());
        return 1;
    }
}
