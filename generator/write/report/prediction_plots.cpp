#include "report/prediction_plots.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "report/plot.hpp"
#include "report/sampling.hpp"

namespace netbake::generator {
namespace {

/// One target in one row.
struct prediction {
    double first_input;
    double actual;
    double predicted;
    double residual;
};

struct plotted_target {
    plotted_target(const report_content& content, std::size_t target)
        : index(target), is_logarithmic(std::ranges::count(content.logarithmic_outputs, target) > 0) {}

    /// Of the target's values.
    spacing scale() const { return logarithmic_if(is_logarithmic); }

    /// Over decades, absolute residuals would show only the largest rows.
    double residual(double actual, double predicted) const {
        return is_logarithmic ? 100 * (actual - predicted) / actual : actual - predicted;
    }

    std::string residual_name() const {
        return is_logarithmic ? "actual − predicted, % of actual" : "actual − predicted";
    }

    std::size_t index;
    bool is_logarithmic;
};

prediction prediction_at(const evaluated_rows& split, std::size_t row, plotted_target target) {
    const std::size_t input_count = split.inputs.size() / split.count;
    const std::size_t output_count = split.outputs.size() / split.count;
    const std::size_t place = row * output_count + target.index;
    const double actual = split.targets[place];
    const double predicted = split.outputs[place];
    return {split.inputs[row * input_count], actual, predicted, target.residual(actual, predicted)};
}

std::vector<double> residuals_of(const evaluated_rows& split, plotted_target target) {
    std::vector<double> residuals(split.count);
    for (std::size_t row = 0; row < split.count; ++row) residuals[row] = prediction_at(split, row, target).residual;
    return residuals;
}

std::size_t total_rows(std::span<const evaluated_rows> splits) {
    std::size_t total = 0;
    for (const evaluated_rows& split : splits) total += split.count;
    return total;
}

/// A sample of the rows, and those that a reviewer would miss most: the two with the extreme residuals.
std::vector<std::size_t> rows_to_show(const evaluated_rows& split, plotted_target target, std::size_t most) {
    std::vector<std::size_t> rows = stratified_sample(split.count, most);
    const std::vector<double> residuals = residuals_of(split, target);
    for (const auto extreme : {std::ranges::min_element(residuals), std::ranges::max_element(residuals)}) {
        const auto row = static_cast<std::size_t>(extreme - residuals.begin());
        if (std::ranges::find(rows, row) == rows.end()) rows.push_back(row);
    }
    return rows;
}

/// Adds a dot for each row that is shown. The splits share the dots in proportion to their rows.
void scatter_rows(plot& chart, std::span<const evaluated_rows> splits, plotted_target target,
                  point (*place_of)(const prediction&)) {
    const std::size_t total = total_rows(splits);
    std::size_t shown = 0;
    for (const evaluated_rows& split : splits) {
        series dots{split.name, mark::dots, colour_of_split(split.name)};
        const std::size_t share_of_dots = most_dots * split.count / total + 1;
        for (const std::size_t row : rows_to_show(split, target, share_of_dots)) {
            dots.points.push_back(place_of(prediction_at(split, row, target)));
        }
        shown += dots.points.size();
        chart.contents.push_back(std::move(dots));
    }
    if (shown < total) chart.note = fmt::format("{} of {} rows, the largest residuals among them.", shown, total);
}

/// Counts values in equal bins, which are centred on multiples of their width, so that 0 is the middle of one.
class histogram {
public:
    /// The square-root rule, made finer by half, and kept to what a picture can show.
    histogram(value_range range, std::size_t value_count) {
        const double bin_count = std::clamp(std::round(1.5 * std::sqrt(as_double(value_count))), 5.0, 41.0);
        const double length = range.high - range.low;
        const bool can_be_divided = length > 1e-290;
        width_ = can_be_divided ? length / (bin_count - 1) : 1;
        first_multiple_ = std::round(range.low / width_);
        counts_.resize(static_cast<std::size_t>(bin_count) + 1);
    }

    double width() const { return width_; }

    void add(double value) {
        const double bin = std::round(value / width_) - first_multiple_;
        if (bin >= 0 && bin < as_double(counts_.size())) ++counts_[static_cast<std::size_t>(bin)];
    }

    /// The centre and the count of each bin that is not empty.
    std::vector<point> bars() const {
        std::vector<point> tops;
        for (std::size_t bin = 0; bin < counts_.size(); ++bin) {
            const double centre = (first_multiple_ + as_double(bin)) * width_;
            if (counts_[bin] > 0) tops.push_back({centre, as_double(counts_[bin])});
        }
        return tops;
    }

private:
    double width_ = 1;
    double first_multiple_ = 0;
    std::vector<std::size_t> counts_;
};

series curve_of_output(const response_curve& response, std::size_t output, const std::string& name, colour shade) {
    const std::size_t output_count = response.outputs.size() / response.inputs.size();
    series curve{name, mark::line, shade};
    for (std::size_t i = 0; i < response.inputs.size(); ++i) {
        curve.points.push_back({response.inputs[i], response.outputs[i * output_count + output]});
    }
    return curve;
}

/// As many labels as there are colours to tell them apart.
void add_label_curves(plot& chart, const response_curve& response, const std::vector<std::string>& labels) {
    const std::size_t shown = std::min(labels.size(), colours::palette.size());
    for (std::size_t i = 0; i < shown; ++i) {
        chart.contents.push_back(curve_of_output(response, i, labels[i], colours::palette[i]));
    }
    if (shown < labels.size()) chart.note = fmt::format("The first {} of {} labels.", shown, labels.size());
}

}  // namespace

picture plot_agreement(const report_content& content, std::size_t target) {
    const plotted_target plotted(content, target);
    plot chart{title_for_target("Predicted against actual", content.summary, target),
               {"actual", plotted.scale()},
               {"predicted", plotted.scale()}};
    scatter_rows(chart, content.splits, plotted,
                 [](const prediction& row) { return point{row.actual, row.predicted}; });

    extent both;
    for (const series& dots : chart.contents) {
        for (const point at : dots.points) {
            both.add(at.x);
            both.add(at.y);
        }
    }
    constexpr colour grey = "#a9b1bc";
    const series diagonal{"exact", mark::line, grey, {{both.low, both.low}, {both.high, both.high}}};
    chart.contents.insert(chart.contents.begin(), diagonal);
    return draw(chart);
}

picture plot_residuals(const report_content& content, std::size_t target) {
    const plotted_target plotted(content, target);
    plot chart{title_for_target("Residuals", content.summary, target),
               {"predicted", plotted.scale()},
               {plotted.residual_name()}};
    scatter_rows(chart, content.splits, plotted,
                 [](const prediction& row) { return point{row.predicted, row.residual}; });
    chart.contents.push_back({"", mark::horizontal_rule, colours::ink, {{0, 0}}});
    return draw(chart);
}

picture plot_residual_histogram(const report_content& content, std::size_t target) {
    const plotted_target plotted(content, target);
    extent range;
    range.add(0);
    for (const evaluated_rows& split : content.splits) {
        for (const double residual : residuals_of(split, plotted)) range.add(residual);
    }

    plot chart{.title = title_for_target("Residuals of every row", content.summary, target),
               .x = {plotted.residual_name()},
               .y = {"rows", spacing::whole}};
    // The bars look stacked, because each split's hold the earlier splits' rows as well, and stand behind theirs.
    histogram counts(range, total_rows(content.splits));
    for (const evaluated_rows& split : content.splits) {
        for (const double residual : residuals_of(split, plotted)) counts.add(residual);
        const series bars{split.name, mark::bars, colour_of_split(split.name), counts.bars(), 0.9 * counts.width()};
        chart.contents.insert(chart.contents.begin(), bars);
    }
    chart.contents.push_back({"", mark::vertical_rule, colours::ink, {{0, 0}}});
    return draw(chart);
}

picture plot_response(const report_content& content, std::size_t target) {
    const plotted_target plotted(content, target);
    const model_summary& summary = content.summary;
    const response_curve& response = *content.response;
    plot chart{
        .title = title_for_target("Fitted curve", summary, target),
        .x = {summary.inputs.empty() ? "input" : summary.inputs.front().name, logarithmic_if(response.is_logarithmic)},
        .y = {summary.is_classifier() ? "probability" : "predicted", plotted.scale()},
        .size = {page_width, 360}};
    if (summary.is_classifier()) {
        add_label_curves(chart, response, summary.outputs.front().categories);
    } else {
        scatter_rows(chart, content.splits, plotted,
                     [](const prediction& row) { return point{row.first_input, row.actual}; });
        chart.contents.push_back(curve_of_output(response, target, "network", colours::ink));
    }
    if (!response.range_is_known) chart.note += " The model does not say what range its input has.";
    return draw(chart);
}

}  // namespace netbake::generator
