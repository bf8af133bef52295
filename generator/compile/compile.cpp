// The compiler's order of work: lower the graph, quantise it or take shortcuts, differentiate it, lay both programs
// out, and then measure what the header will state.

#include "compile.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "accuracy/float_limits.hpp"
#include "accuracy/statement.hpp"
#include "accuracy/test_cases.hpp"
#include "accuracy/worst_error.hpp"
#include "input_box.hpp"
#include "model/logarithms.hpp"
#include "model/names.hpp"
#include "model/rows.hpp"
#include "program/differentiate.hpp"
#include "program/lower.hpp"
#include "program/split_layers.hpp"
#include "quantise/halves.hpp"
#include "quantise/quantise.hpp"
#include "shortcuts/hidden_formulas.hpp"
#include "shortcuts/trade_accuracy.hpp"
#include "support/error.hpp"
#include "support/option_names.hpp"

namespace netbake::generator {
namespace {

/// Rows that stand for the model's inputs, where only their spread or their mean matters.
std::vector<double> sample_of(const input_box& box, std::span<const double> data) {
    const std::size_t rows = std::clamp<std::size_t>((std::size_t{1} << 20U) / box.width(), 64, 4096);
    random_source random(3);
    return data.empty() ? box.draw(rows, random) : thin_out(data, box.width(), rows);
}

code_style style_for(const compile_options& options) {
    if (options.plain) return code_style::plain;
    return options.written_in == language::cpp && !options.integers ? code_style::vector : code_style::tiled;
}

input_box required_box(const model& source, const compile_options& options, std::string_view needed_by) {
    if (std::optional<input_box> box = input_box::of(source, options.data)) return *std::move(box);
    throw error(fmt::format("{} must know what inputs to expect, and this model has no training ranges", needed_by),
                "give typical inputs with " + option_text("data"));
}

/// A model that knows its ranges takes its typical rows from the box, not from the data. So every command gives it the
/// same code, unless the data widens the box.
std::vector<double> typical_rows(const model& source, const input_box& box, std::span<const double> data) {
    return sample_of(box, source.input_ranges.empty() ? data : std::span<double>{});
}

/// An imported network may have the exponential as its last layer's activation, which integers take like any other.
bool has_only_an_exponential_layer(const graph& network) {
    const log_columns logs = logarithms_of(network);
    if (!logs.inputs.empty() || logs.outputs.empty()) return false;
    return std::holds_alternative<dense_op>(network.nodes[network.nodes.back().operands.front()].op);
}

program in_integers(const model& source, const compile_options& options, const input_box& box) {
    if (needs_doubles(source, box, options.data)) {
        throw error("an integer header takes and gives floats, which cannot tell this model's values apart",
                    "count that column from nearer its own values, or use " + option_text("precision", "f64"));
    }
    // Evenly spaced integers would leave a column that spans decades nothing but its top one or two.
    if (!has_only_an_exponential_layer(source.network)) refuse_logarithms(source, "an integer header");
    const std::vector<double> typical = typical_rows(source, box, options.data);
    const program in_double = lower(source.network, precision::f64, style_for(options));
    return without_zero_blocks(quantise(in_double, *options.integers, box, typical));
}

void check_meets(const tolerance_goal& goal, const program& code) {
    const double worst = goal.worst_error(code);
    // Floating-point figures have simulated rounding for their margin.
    const double needed = code.integers ? worst * search_margin : worst;
    if (needed <= goal.tolerance) return;
    const std::string cause = code.integers ? std::string(name_in(integer_names, *code.integers)) : "rounding alone";
    std::string_view finer = code.number_type == precision::f32 ? "f64" : "";
    if (code.integers) finer = code.integers == integer_width::int8 ? "int16" : "f32";
    const std::string_view where = goal.data.empty() ? "within the input ranges" : "on the data or near it";
    const std::string_view verdict = worst > goal.tolerance ? "is more than" : "leaves no margin within";
    throw error(fmt::format("{} moves an output by {} {}, which {} {}", cause, rounded_up(worst), where, verdict,
                            option_text("tolerance", fmt::to_string(goal.tolerance))),
                finer.empty() ? "" : "use " + option_text("precision", finer));
}

/// Every shortcut computes in float. Only the vector kernels can do that for a caller who has doubles.
std::optional<program> with_shortcuts(const model& source, const program& exact, const tolerance_goal& goal) {
    if (exact.number_type == precision::f32) return trade_accuracy(exact, goal);
    if (exact.style != code_style::vector) return std::nullopt;
    program in_float;
    try {
        in_float = without_zero_blocks(lower(source.network, precision::f32, exact.style));
    } catch (const error&) {
        return std::nullopt;  // a weight is too large for a float
    }
    in_float.number_type = precision::f64;
    return trade_accuracy(in_float, goal);
}

program without_tolerance(const model& source, const compile_options& options) {
    if (options.integers) return in_integers(source, options, required_box(source, options, "integers"));
    const precision number_type =
        options.number_type ? *options.number_type : default_precision_for(source, options.data);
    return without_zero_blocks(lower(source.network, number_type, style_for(options)));
}

program with_quicker_activations(const model& source, const compile_options& options, program code) {
    const std::optional<input_box> box = input_box::of(source, options.data);
    const std::vector<double> rows = box ? typical_rows(source, *box, options.data) : std::vector<double>{};
    return with_hidden_formulas(std::move(code), source.network, rows);
}

program within_tolerance(const model& source, const compile_options& options, program exact) {
    const input_box box = required_box(source, options, option_text("tolerance"));
    const tolerance_goal goal{*options.tolerance, source.network, box, options.data};
    if (!options.integers) {
        program quicker = with_quicker_activations(source, options, exact);
        if (std::optional<program> faster = with_shortcuts(source, quicker, goal)) return *std::move(faster);
        if (goal.worst_error(quicker) <= goal.tolerance) return quicker;
    }
    check_meets(goal, exact);
    return exact;
}

call_set calls_for(const model& source, const compile_options& options) {
    const bool has_ranges = !source.input_ranges.empty();
    if (!options.calls) {
        if (options.plain) return {};
        return {.batch = true, .jacobian = !options.integers, .in_range = has_ranges, .self_test = true};
    }
    if (options.calls->jacobian && options.integers) {
        throw error("an integer header has no jacobian", "leave it out of " + option_text("calls"));
    }
    if (options.calls->in_range && !has_ranges) {
        throw error("in_range needs the model's input ranges, and this model has none",
                    "leave it out of " + option_text("calls"));
    }
    return *options.calls;
}

footprint footprint_of(const compiled_model& compiled) {
    const program& code = compiled.predict;
    footprint cost{.buffer_bytes = buffer_bytes(code), .predict = stack_of_call(code)};
    for (const step& each : code.steps) {
        const bool is_dense =
            std::holds_alternative<dense_step>(each.kind) || std::holds_alternative<integer_dense_step>(each.kind);
        if (is_dense) cost.multiply_adds += code.steps[each.operands.front()].width * each.width;
    }
    for (const stored_array& array : stored_arrays(code)) {
        const std::size_t bytes = array.values.size() * bytes_of(array.type);
        if (array.readers != read_by::builds_with_halves) cost.weight_bytes += bytes;
        if (array.readers != read_by::builds_without_halves) cost.weight_bytes_with_halves += bytes;
    }
    if (compiled.calls.batch) cost.batch = stack_of_batch(code);
    if (compiled.calls.self_test) cost.self_test = stack_of_self_test(code);
    if (compiled.jacobian) cost.jacobian = stack_of_call(*compiled.jacobian);
    return cost;
}

/// Gives the program its layout, its derivative and its footprint.
compiled_model complete(program code, call_set calls, language written_in) {
    compiled_model compiled{written_in, calls};
    if (calls.jacobian) {
        compiled.jacobian = differentiate(code);
        lay_out(*compiled.jacobian);
    }
    compiled.predict = std::move(code);
    lay_out(compiled.predict);
    compiled.cost = footprint_of(compiled);
    return compiled;
}

deviation measure_deviation(const model& source, const program& code, const input_box& box,
                            std::span<const double> data) {
    deviation found{.in_range = worst_in_box(source.network, code, box, data)};
    if (data.empty()) return found;
    found.on_data = worst_on_data(source.network, code, data);
    if (std::isinf(*found.on_data)) {
        throw error("the code would overflow on rows of the data where the model does not",
                    code.number_type == precision::f32 ? "use " + option_text("precision", "f64") : "");
    }
    // Rows of the data, and those near them, are within the ranges too.
    found.in_range = std::max({*found.in_range, *found.on_data, worst_near_data(source.network, code, box, data)});
    return found;
}

}  // namespace

precision default_precision_for(const model& source, std::span<const double> data) {
    const std::optional<input_box> box = input_box::of(source, data);
    return box && needs_doubles(source, *box, data) ? precision::f64 : source.default_precision;
}

program compile_program(const model& source, const compile_options& options) {
    program code = without_tolerance(source, options);
    if (options.tolerance) return with_exact_halves(within_tolerance(source, options, std::move(code)));
    return with_exact_halves(with_quicker_activations(source, options, std::move(code)));
}

compiled_model compile(const model& source, const compile_options& options) {
    const call_set calls = calls_for(source, options);
    compiled_model compiled = complete(compile_program(source, options), calls, options.written_in);
    const std::optional<input_box> box = input_box::of(source, options.data);
    if (box) compiled.error = measure_deviation(source, compiled.predict, *box, options.data);
    compiled.accuracy = describe_accuracy(source, options, compiled.predict, compiled.error);
    if (calls.self_test) {
        compiled.cases = choose_test_cases(source.network, compiled.predict,
                                           box.value_or(input_box::made_up_for(source)), options.data);
    }
    return compiled;
}

footprint footprint_of(const model& source, const compile_options& options) {
    const input_box box = input_box::of(source, options.data).value_or(input_box::made_up_for(source));
    program code = options.integers ? in_integers(source, options, box) : without_tolerance(source, options);
    return complete(with_exact_halves(std::move(code)), calls_for(source, options), options.written_in).cost;
}

}  // namespace netbake::generator
