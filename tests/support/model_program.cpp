#include "support/model_program.hpp"

#include <cmath>
#include <cstring>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "source/header.hpp"
#include "support/shell.hpp"

namespace netbake::testing {
namespace {

using namespace generator;

/// Text that is both C and C++. Rows come in, and results go out, as raw doubles.
constexpr std::string_view runner = R"(
#include <stdio.h>
#define RUN(real, inputs, outputs, rows, self_test, calls) { \
    static real x[rows * inputs], y[rows * outputs * inputs], one[outputs]; \
    double value = self_test() ? 1 : 0; \
    fwrite(&value, sizeof value, 1, stdout); \
    for (size_t k = 0; k < rows * inputs && fread(&value, sizeof value, 1, stdin) == 1; ++k) x[k] = (real)value; \
    (void)one; \
    calls }
#define PUT(count) for (size_t k = 0; k < (count); ++k) { value = (double)y[k]; fwrite(&value, sizeof value, 1, stdout); }
)";

}  // namespace

void model_program::add(const model& source, compile_options options, std::vector<double> rows) {
    options.written_in = written_in_;
    if (!options.calls) options.calls = call_set{.batch = true, .jacobian = !options.integers};
    options.calls->self_test = true;
    const std::string name = fmt::format("m{}", entries_.size());
    entries_.push_back({source, generator::compile(source, options), std::move(rows)});
    write(name + ".h", write_header(source, entries_.back().compiled, {name}));
}

std::string model_program::source_text() const {
    std::string text(runner);
    std::string calls;
    for (std::size_t k = 0; k < entries_.size(); ++k) {
        const compiled_model& compiled = entries_[k].compiled;
        const std::string prefix = fmt::format("m{}{}", k, written_in_ == language::c ? "_" : "::");
        const std::size_t inputs = compiled.predict.input_count();
        const std::size_t outputs = compiled.predict.output_count();
        const std::size_t rows = entries_[k].rows.size() / inputs;
        const std::string each_row = fmt::format("for (size_t r = 0; r < {}; ++r) {}", rows, prefix);
        std::string work =
            fmt::format("{}predict(x + r * {}, y + r * {}); PUT({})", each_row, inputs, outputs, rows * outputs);
        if (compiled.calls.batch)
            work += fmt::format(" {}predict_batch(x, y, {}); PUT({})", prefix, rows, rows * outputs);
        if (compiled.calls.jacobian) {
            work += fmt::format(" {}jacobian(x + r * {}, one, y + r * {}); PUT({})", each_row, inputs, inputs * outputs,
                                rows * inputs * outputs);
        }
        text += fmt::format(
            "#include \"m{0}.h\"\nstatic void run{0}(void) RUN({1}scalar, {2}, {3}, {4}, {1}self_test, {5})\n", k,
            prefix, inputs, outputs, rows, work);
        calls += fmt::format("    run{}();\n", k);
    }
    return fmt::format("{}int main(void) {{\n{}    return 0;\n}}\n", text, calls);
}

const std::vector<model_program::entry>& model_program::run(const toolchain& tools) {
    std::string rows;
    for (const entry& each : entries_)
        rows.append(reinterpret_cast<const char*>(each.rows.data()), each.rows.size() * sizeof(double));
    write("rows", rows);
    write("program.txt", source_text());
    const std::string_view dialect =
        written_in_ == language::c ? "-x c -std=c99 -Wdouble-promotion" : "-x c++ -std=c++17";
    const command_result result =
        testing::run(*this, fmt::format("{} {} {} {} program.txt -o program && {} ./program < rows > results",
                                        tools.compiler, dialect, strict_warnings, tools.flags, tools.emulator));
    INFO(tools.compiler, " ", tools.flags, "\n", result.err.substr(0, 3000));
    REQUIRE(result.succeeded());

    const std::string bytes = read("results");
    std::size_t taken = 0;
    const auto take = [&](std::size_t count) {
        REQUIRE(taken + count * sizeof(double) <= bytes.size());
        std::vector<double> values(count);
        if (count > 0) std::memcpy(values.data(), bytes.data() + taken, count * sizeof(double));
        taken += count * sizeof(double);
        return values;
    };
    for (entry& each : entries_) {
        const program& code = each.compiled.predict;
        const std::size_t outputs = each.rows.size() / code.input_count() * code.output_count();
        each.passes_self_test = take(1).front() == 1;
        each.outputs = take(outputs);
        each.batch_outputs = take(each.compiled.calls.batch ? outputs : 0);
        each.jacobians = take(each.compiled.calls.jacobian ? outputs * code.input_count() : 0);
    }
    return entries_;
}

double largest_distance(std::span<const double> got, std::span<const double> expected) {
    double largest = got.size() == expected.size() ? 0 : HUGE_VAL;
    for (std::size_t k = 0; k < std::min(got.size(), expected.size()); ++k) {
        const double distance = std::abs(got[k] - expected[k]);
        if (std::isfinite(got[k]) || std::isfinite(expected[k]))
            largest = std::isnan(distance) ? HUGE_VAL : std::max(largest, distance);
    }
    return largest;
}

}  // namespace netbake::testing
