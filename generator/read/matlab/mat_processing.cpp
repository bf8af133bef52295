#include "matlab/mat_processing.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "support/text.hpp"

namespace netbake::generator::matlab {
namespace {

/// The most steps for one input or output. The toolbox has fewer than ten such functions.
constexpr std::size_t process_limit = 32;

struct process_step {
    std::string name;
    mat_array settings;

    bool is_scaling() const { return name == "mapminmax" || name == "mapstd"; }

    matrix numbers(std::string_view field) const { return settings.field(field).numbers(); }
    matrix column(std::string_view field, std::size_t rows) const { return settings.field(field).numbers(rows, 1); }
    double scalar(std::string_view field) const { return column(field, 1).values[0]; }

    [[noreturn]] void refuse() const {
        settings.fail(
            fmt::format("belongs to the processing function {}, which netbake cannot bake here", in_quotes(name)),
            "it takes mapminmax, mapstd and removeconstantrows, and on inputs processpca");
    }
};

bool has_effect(const process_step& step) {
    const std::optional<mat_array> no_change = step.settings.find("no_change");
    if (no_change && no_change->numbers().equals(1)) return false;
    return step.name != "fixunknowns" || step.settings.field("unknown").count() > 0;
}

/// The steps of an input or an output that have an effect. The oldest releases have no list of steps at all.
std::vector<process_step> steps_of(const mat_array& input_or_output) {
    const std::optional<mat_array> list = input_or_output.find("processFcns");
    if (!list || list->count() == 0) return {};
    if (list->count() > process_limit) list->fail(fmt::format("has more than the limit of {} items", process_limit));

    const std::vector<mat_array> names = list->items(list->count());
    const std::vector<mat_array> settings = input_or_output.field("processSettings").items(names.size());
    std::vector<process_step> steps;
    for (std::size_t k = 0; k < names.size(); ++k) {
        const process_step step{names[k].text(), settings[k]};
        if (has_effect(step)) steps.push_back(step);
    }
    return steps;
}

/// The scaling, where the settings hold it ready to use. Those of older releases do not.
std::optional<scaling_settings> stored_scaling(const process_step& step, std::size_t rows) {
    if (!step.settings.find("gain") || !step.settings.find("xoffset")) return std::nullopt;
    return scaling_settings{.offset = step.column("xoffset", rows),
                            .gain = step.column("gain", rows),
                            .shift = step.column(step.name == "mapminmax" ? "ymin" : "ymean", 1)};
}

/// What older releases store instead. They scale by y = (x - x_origin) * y_spread / x_spread + y_origin, where
/// mapminmax takes the minimum and the range, and mapstd the mean and the standard deviation.
struct row_statistics {
    matrix x_origin;
    matrix x_spread;
    matrix y_origin;
    double y_spread;

    /// A constant row has no spread. The toolbox then divides by 1.
    scaling_settings forward() const {
        matrix gain = x_spread;
        for (double& each : gain.values) each = each == 0 ? y_spread : y_spread / each;
        return {.offset = x_origin, .gain = gain, .shift = y_origin};
    }

    /// In reverse it multiplies by the spread as it is, so a constant row comes back as its constant.
    scaling_settings reverse() const {
        matrix gain = x_spread;
        for (double& each : gain.values) each /= y_spread;
        return {.offset = y_origin, .gain = gain, .shift = x_origin};
    }
};

row_statistics statistics_of(const process_step& step, std::size_t rows) {
    if (step.name == "mapstd") {
        return {.x_origin = step.column("xmean", rows),
                .x_spread = step.column("xstd", rows),
                .y_origin = step.column("ymean", 1),
                .y_spread = step.scalar("ystd")};
    }
    const matrix lows = step.column("xmin", rows);
    matrix ranges = step.column("xmax", rows);
    for (std::size_t row = 0; row < rows; ++row) ranges.values[row] -= lows.values[row];
    return {.x_origin = lows,
            .x_spread = ranges,
            .y_origin = step.column("ymin", 1),
            .y_spread = step.scalar("ymax") - step.scalar("ymin")};
}

wire apply_step(network_builder& builder, const process_step& step, const wire& x) {
    const std::string place = step.settings.place();
    if (step.is_scaling()) {
        if (const auto stored = stored_scaling(step, x.width())) return builder.scale(x, *stored, place);
        return builder.scale(x, statistics_of(step, x.width()).forward(), place);
    }
    if (step.name == "removeconstantrows") return builder.keep_rows(x, step.numbers("keep"), place);
    if (step.name == "processpca") {
        const matrix transform = step.numbers("transform");
        const std::array product{weighted_wire{&transform, x}};
        return builder.weighted_sum(product, nullptr, place);
    }
    step.refuse();
}

wire reverse_step(network_builder& builder, const process_step& step, const wire& y) {
    const std::string place = step.settings.place();
    if (step.is_scaling()) {
        if (const auto stored = stored_scaling(step, y.width())) return builder.unscale(y, *stored, place);
        return builder.scale(y, statistics_of(step, y.width()).reverse(), place);
    }
    if (step.name == "removeconstantrows") {
        // Releases differ in what they call this field.
        const matrix constants = step.numbers(step.settings.find("constants") ? "constants" : "value");
        return builder.restore_rows(y, step.numbers("keep"), step.numbers("remove"), constants, place);
    }
    step.refuse();
}

}  // namespace

bool is_scaled(const mat_array& input) { return std::ranges::any_of(steps_of(input), &process_step::is_scaling); }

wire process_input(network_builder& builder, const mat_array& input, wire x) {
    for (const process_step& step : steps_of(input)) x = apply_step(builder, step, x);
    return x;
}

wire process_output(network_builder& builder, const mat_array& output, wire y) {
    std::vector<process_step> steps = steps_of(output);
    std::ranges::reverse(steps);
    for (const process_step& step : steps) y = reverse_step(builder, step, y);
    return y;
}

}  // namespace netbake::generator::matlab
