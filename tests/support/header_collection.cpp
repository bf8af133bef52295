#include "support/header_collection.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "input_box.hpp"
#include "support/reference.hpp"
#include "support/shell.hpp"

namespace netbake::testing {

using namespace generator;
using numbers = std::vector<double>;

/// Enough for each size of block in `predict_batch`, and some rows left over.
constexpr std::size_t batch_rows = 64 + 16 + 8 + 4 + 3, slope_rows = 6;

bool processor_has(std::string_view feature) {
    return run({}, fmt::format("grep -qw {} /proc/cpuinfo", feature)).succeeded();
}

numbers repeated(const numbers& values, std::size_t count) {
    numbers longer(count);
    for (std::size_t k = 0; k < count; ++k) longer[k] = values[k % values.size()];
    return longer;
}

void header_collection::expect(const std::string& name, std::size_t width, const numbers& x, const numbers& y,
                               double tolerance, std::size_t constant_rows) {
    const std::size_t outputs = y.size() / (x.size() / width);
    const numbers batch = repeated(x, batch_rows * width);
    write(name + ".in", {reinterpret_cast<const char*>(batch.data()), batch.size() * sizeof(double)});
    includes_ += fmt::format("#include \"{}.hpp\"\n", name);
    calls_ += fmt::format("RUN({}, {}", name, batch_rows);
    for (std::size_t k = 0; k < constant_rows * width; ++k) {
        if (k % width == 0) calls_ += fmt::format(", {}::predict({{", name);
        const std::string literal =
            std::isinf(x[k]) ? fmt::format("{} * __builtin_inf()", x[k] < 0 ? -1 : 1) : fmt::format("{:a}", x[k]);
        calls_ += fmt::format("{}::scalar({}){}", name, literal, (k + 1) % width == 0 ? "})" : ", ");
    }
    calls_ += ")\n";
    expected_.push_back({name + ".constexpr", repeated(y, constant_rows * outputs), tolerance});
    for (const char* call : {".predict", ".predict_batch"})
        expected_.push_back({name + call, repeated(y, batch_rows * outputs), tolerance});
}

void header_collection::expect_with_slopes(const std::string& name, const graph& network, const numbers& x,
                                           const numbers& y, double tolerance) {
    const auto first_row_last = [](numbers rows, std::size_t width) {
        std::ranges::rotate(rows, rows.begin() + static_cast<std::ptrdiff_t>(width));
        return rows;
    };
    const std::size_t width = network.input_count();
    const numbers rows = first_row_last(x, width);
    expect(name, width, rows, first_row_last(y, network.output_count()), tolerance);
    calls_ += fmt::format("RUN_JACOBIAN({}, {})\n", name, slope_rows);
    expected_.push_back({name + ".jacobian", reference_slopes(network, std::span(rows).first(slope_rows * width)),
                         std::max(tolerance, 1e-7)});
}

void header_collection::expect_reference(const std::string& name, const model& source, double tolerance,
                                         double slope_tolerance) {
    const std::size_t width = source.network.input_count();
    random_source random(7);
    numbers x = input_box::of(source, {}).value_or(input_box::made_up_for(source)).draw(batch_rows, random);
    std::ranges::transform(x, x.begin(), rounded_to_float);
    if (has_nan_rows) x[5 * width] = x[(batch_rows - 1) * width - 1] = std::nan("");
    expect(name, width, x, reference_outputs(source.network, x), tolerance);
    if (slope_tolerance == 0) return;
    x.resize(slope_rows * width);
    calls_ += fmt::format("RUN_JACOBIAN({}, {})\n", name, slope_rows);
    numbers slopes = reference_slopes(source.network, x);
    // An output that the NaN does not reach keeps slopes that differences cannot find.
    if (!std::ranges::all_of(reference_outputs(source.network, std::span(x).last(width)),
                             [](double y) { return std::isnan(y); }))
        slopes.resize(slopes.size() / slope_rows * (slope_rows - 1));
    expected_.push_back({name + ".jacobian", slopes, slope_tolerance});
    expected_.push_back({name + ".jacobian_outputs", reference_outputs(source.network, x), tolerance});
}

void header_collection::bake(const std::string& name, const graph& network, precision number_type) const {
    save({network}, path() / (name + ".hpp"), {.number_type = number_type});
}

void header_collection::add(const std::string& name, const graph& network, precision number_type) {
    const bool single = number_type == precision::f32;
    bake(name, network, number_type);
    expect_reference(name, {network}, single ? 1e-5 : 1e-13, single ? 5e-5 : 1e-7);
}

std::string header_collection::fault(const toolchain& tools) const {
    command_result program =
        compile(*this, fmt::format("{}#include \"driver.hpp.in\"\nint main() {{\n{}}}\n", includes_, calls_),
                fmt::format("-std=c++17 {} {} -I{}", strict_warnings, tools.flags,
                            shell_word(NETBAKE_SOURCE_DIR "/tests/emitted")),
                tools.compiler);
    if (program.succeeded()) program = run(*this, tools.emulator + " ./program");
    if (!program.succeeded()) {
        return fmt::format("{} {}: status {}\n{:.3000}", tools.compiler, tools.flags, program.status, program.err);
    }
    for (const auto& [file, values, tolerance] : expected_) {
        const std::string bytes = read(file);
        numbers got(bytes.size() / sizeof(double));
        std::memcpy(got.data(), bytes.data(), bytes.size());
        if (file.ends_with(".jacobian")) got.resize(values.size());
        if (const double off = largest_difference(got, values); off > tolerance)
            return fmt::format("{} {}: {} is off by {}, not {}", tools.compiler, tools.flags, file, off, tolerance);
    }
    return {};
}

}  // namespace netbake::testing
