#include "report/influence_plots.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "report/markup.hpp"
#include "report/plot.hpp"

namespace netbake::generator {
namespace {

constexpr std::size_t most_importances = 20;

/// One length for each of a chart's names.
struct bar_series {
    std::string name;  ///< for the key; empty to stay out of it
    colour shade;
    std::vector<double> lengths;
};

/// Bars that lie on their sides, so that their names have room.
struct bar_chart {
    std::string title;
    std::string measure;
    std::vector<std::string> names{};
    std::vector<bar_series> contents{};
};

/// Each name has a line of its own above its bars, and each bar ends in its figure.
picture draw(const bar_chart& chart) {
    constexpr double left = 12;
    constexpr double top = 34;
    constexpr double room_for_figure = 72;
    constexpr double name_height = 15;
    constexpr double bar_height = 12;
    constexpr double gap = 5;
    constexpr std::size_t name_letters = 52;

    extent range;
    range.add(0);
    for (const bar_series& bars : chart.contents) {
        for (const double length : bars.lengths) range.add(length);
    }
    const axis_scale scale(range);
    const auto place_of = [&](double length) {
        return std::lerp(left, picture_size.x - room_for_figure, scale(length));
    };

    picture canvas(chart.title, {picture_size.x, top});
    for (std::size_t i = 0; i < chart.names.size(); ++i) {
        for (const std::string& line : wrapped(chart.names[i], name_letters)) {
            const double y = canvas.extend(name_height) + name_height / 2;
            canvas.text({left, y}, line, {.anchor = "start", .letters = any_length});
        }
        for (const bar_series& bars : chart.contents) {
            const double y = canvas.extend(bar_height);
            const double length = bars.lengths[i];
            if (!(length >= range.low && length <= range.high)) continue;
            canvas.box({place_of(0), y + 1}, {place_of(length), y + bar_height - 1}, bars.shade);
            canvas.text({place_of(std::max(length, 0.0)) + 5, y + bar_height / 2}, fmt::format("{:.4g}", length),
                        {.anchor = "start", .fill = colours::muted});
        }
        canvas.extend(gap);
    }
    for (const bar_series& bars : chart.contents) {
        if (!bars.name.empty()) canvas.key(bars.name, mark::bars, bars.shade);
    }
    canvas.note(chart.measure);
    return canvas;
}

std::string describe_importance(const model_summary& summary, const input_influence& influence,
                                const target_influence& shown) {
    if (summary.is_classifier()) {
        return influence.has_targets ? "Rise in the % misclassified" : "The % of rows whose label changes";
    }
    const std::string measure = influence.has_targets ? "Rise in the RMSE" : "RMS change in the output";
    return shown.is_logarithmic ? measure + ", in decades," : measure;
}

/// How far a curve moves from its lowest to its highest.
double swing_of(std::span<const double> curve) {
    extent range;
    for (const double value : curve) range.add(value);
    return range.is_empty() ? 0 : range.high - range.low;
}

/// The mean responses to draw. Of more labels than there are colours, they are those that respond most.
std::vector<bar_series> means_to_draw(const model_summary& summary, const input_response& response) {
    if (!summary.is_classifier()) return {{"", colours::blue, response.means.front()}};
    std::vector<std::size_t> labels(response.means.size());
    std::iota(labels.begin(), labels.end(), 0);
    std::ranges::sort(labels, {},
                      [&](std::size_t label) { return std::pair{-swing_of(response.means[label]), label}; });
    labels.resize(std::min(labels.size(), colours::palette.size()));
    std::ranges::sort(labels);

    std::vector<bar_series> drawn;
    drawn.reserve(labels.size());
    for (const std::size_t label : labels) {
        drawn.push_back(
            {summary.outputs.front().categories[label], colours::palette[drawn.size()], response.means[label]});
    }
    return drawn;
}

series curve_through(const input_response& response, const bar_series& heights) {
    series curve{heights.name, mark::line, heights.shade};
    for (std::size_t i = 0; i < response.places.size(); ++i) {
        curve.points.push_back({response.places[i], heights.lengths[i]});
    }
    return curve;
}

/// Invisible rules at the lowest and the highest of all a target's curves, which give them one scale.
series common_scale(const target_influence& shown) {
    extent range;
    for (const input_response& response : shown.responses) {
        for (const auto* const curves : {&response.means, &response.single_rows}) {
            for (const std::vector<double>& curve : *curves) {
                for (const double value : curve) range.add(value);
            }
        }
    }
    series rules{"", mark::horizontal_rule, colours::none};
    if (!range.is_empty()) rules.points = {{0, range.low}, {0, range.high}};
    return rules;
}

picture plot_categories(std::string title, const model_summary& summary, const input_response& response) {
    bar_chart chart{.title = std::move(title),
                    .measure = summary.is_classifier() ? "The mean probability." : "The mean prediction.",
                    .names = response.categories,
                    .contents = means_to_draw(summary, response)};
    chart.names.resize(response.places.size());
    if (chart.names.size() < response.categories.size()) {
        chart.measure += fmt::format(" The first {} of {} categories.", chart.names.size(), response.categories.size());
    }
    return draw(chart);
}

picture plot_curves(std::string title, const model_summary& summary, const target_influence& shown,
                    const input_response& response) {
    plot chart{.title = std::move(title),
               .x = {response.name, logarithmic_if(response.is_logarithmic)},
               .y = {summary.is_classifier() ? "probability" : "predicted", logarithmic_if(shown.is_logarithmic)},
               .contents = {common_scale(shown)}};
    constexpr colour light_grey = "#c3cad4";
    for (const std::vector<double>& row : response.single_rows) {
        chart.contents.push_back(curve_through(response, {"", light_grey, row}));
    }
    for (const bar_series& mean : means_to_draw(summary, response))
        chart.contents.push_back(curve_through(response, mean));
    return draw(chart);
}

}  // namespace

picture plot_importances(const model_summary& summary, const input_influence& influence,
                         const target_influence& shown) {
    const std::size_t tried = shown.importances.size();
    bar_chart chart{.title = title_for_target("Inputs that matter", summary, shown.target),
                    .measure = describe_importance(summary, influence, shown) + " when the input is shuffled.",
                    .contents = {{"", colours::vermilion, {}}}};
    for (const auto& [name, rise] : std::span(shown.importances).first(std::min(tried, most_importances))) {
        chart.names.push_back(name);
        chart.contents.front().lengths.push_back(rise);
    }
    if (tried < influence.input_columns) {
        chart.measure += fmt::format(" A sample of {} of the {} inputs was tried.", tried, influence.input_columns);
    }
    if (chart.names.size() < tried)
        chart.measure += fmt::format(" The top {} of {} inputs.", chart.names.size(), tried);
    return draw(chart);
}

std::vector<picture> plot_input_responses(const model_summary& summary, const target_influence& shown) {
    std::vector<picture> pictures;
    for (const input_response& response : shown.responses) {
        const std::string title = fmt::format("Response of {} to {}", summary.target_name(shown.target), response.name);
        pictures.push_back(response.categories.empty() ? plot_curves(title, summary, shown, response)
                                                       : plot_categories(title, summary, response));
        if (response.means.size() > colours::palette.size()) {
            pictures.back().note(
                fmt::format("Of {} labels, the {} that respond most.", response.means.size(), colours::palette.size()));
        }
    }
    return pictures;
}

}  // namespace netbake::generator
