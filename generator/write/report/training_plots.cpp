#include "report/training_plots.hpp"

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "report/plot.hpp"
#include "report/sampling.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// A long curve is cut into this many stretches, each about two pixels wide.
constexpr std::size_t stretch_count = 400;

bool is_long(const std::vector<point>& curve) { return curve.size() > 2 * stretch_count; }

/// Keeps the ends, and the lowest and highest point of each stretch, so that no spike is lost.
std::vector<point> envelope_of(const std::vector<point>& curve) {
    std::vector<point> kept{curve.front()};
    for (std::size_t i = 0; i < stretch_count; ++i) {
        const point* const first = curve.data() + i * curve.size() / stretch_count;
        const point* const end = curve.data() + (i + 1) * curve.size() / stretch_count;
        const auto [lowest, highest] = std::ranges::minmax_element(first, end, {}, &point::y);
        const point* const earlier = std::min(lowest, highest);
        const point* const later = std::max(lowest, highest);
        kept.insert(kept.end(), {*earlier, *later});
    }
    kept.push_back(curve.back());
    return kept;
}

std::vector<std::size_t> finished_runs(const fit_history& fit) {
    std::vector<std::size_t> finished;
    for (std::size_t run = 0; run < fit.runs.size(); ++run) {
        if (fit.runs[run]) finished.push_back(run);
    }
    return finished;
}

/// A sample of the runs, which always has the chosen one. Each run takes two dots.
std::vector<std::size_t> runs_to_show(std::span<const std::size_t> finished, std::size_t chosen) {
    std::vector<std::size_t> shown;
    for (const std::size_t i : stratified_sample(finished.size(), most_dots / 2)) shown.push_back(finished[i]);
    if (std::ranges::find(shown, chosen) == shown.end()) shown.back() = chosen;
    return shown;
}

std::string describe_spread(const fit_history& fit, std::span<const std::size_t> finished) {
    if (finished.size() == 1) return "One run shows no spread.";
    std::vector<double> scores;
    for (const std::size_t run : finished) scores.push_back(fit.runs[run]->score());
    std::ranges::sort(scores);
    const double median = (scores[scores.size() / 2] + scores[(scores.size() - 1) / 2]) / 2;
    const run_errors& best = *fit.runs[fit.chosen_run];
    return fmt::format("{}: best {:.3g}, median {:.3g}, worst {:.3g}.", best.validation ? "Validation" : "Training",
                       best.score(), median, scores.back());
}

}  // namespace

picture plot_learning_curves(const fit_history& fit) {
    plot chart{.title = "Error against epoch",
               .x = {"epoch", spacing::whole},
               .y = {fit.measure, spacing::logarithmic},
               .size = wide_picture_size,
               .note = fit.outcome};
    for (const auto& [split, errors] : fit.curves) {
        chart.contents.push_back(
            {split, mark::line, colour_of_split(split), is_long(errors) ? envelope_of(errors) : errors});
    }
    if (std::ranges::any_of(fit.curves, is_long, &learning_curve::errors)) {
        chart.note += fmt::format(" Drawn from the lowest and highest error in each of {} stretches.", stretch_count);
    }

    const point chosen{as_double(fit.chosen_epoch), fit.runs[fit.chosen_run]->score()};
    chart.contents.push_back({"", mark::vertical_rule, colours::ink, {chosen}});
    chart.contents.push_back({fmt::format("chosen: epoch {}", fit.chosen_epoch), mark::ring, colours::ink, {chosen}});
    return draw(chart);
}

picture plot_restarts(const fit_history& fit) {
    const std::vector<std::size_t> finished = finished_runs(fit);
    const std::vector<std::size_t> shown = runs_to_show(finished, fit.chosen_run);

    series training{"training", mark::dots, colour_of_split("training")};
    series validation{"validation", mark::dots, colour_of_split("validation")};
    for (const std::size_t run : shown) {
        const run_errors& errors = *fit.runs[run];
        training.points.push_back({as_double(run + 1), errors.training});
        if (errors.validation) validation.points.push_back({as_double(run + 1), *errors.validation});
    }
    const point chosen{as_double(fit.chosen_run + 1), fit.runs[fit.chosen_run]->score()};

    plot chart{.title = "Spread over restarts",
               .x = {"run", spacing::whole},
               .y = {fit.measure, spacing::logarithmic},
               .contents = {training, validation, {"chosen", mark::ring, colours::ink, {chosen}}},
               .note = describe_spread(fit, finished)};
    const std::size_t unfinished = fit.runs.size() - finished.size();
    if (unfinished > 0)
        chart.note += fmt::format(" {} of {} runs diverged or never began.", unfinished, fit.runs.size());
    if (shown.size() < finished.size()) chart.note += fmt::format(" A sample of {} runs is drawn.", shown.size());
    return draw(chart);
}

picture plot_candidates(const search_history& search) {
    series complete{"candidate", mark::dots, colours::blue};
    series dropped{"dropped early", mark::dots, colours::orange};
    for (const std::size_t i : stratified_sample(search.candidates.size(), most_dots)) {
        const tried_network& each = search.candidates[i];
        series& group = each.was_dropped ? dropped : complete;
        group.points.push_back(each.place);
    }

    plot chart{.title = "Error against cost",
               .x = {"multiply-adds per call", spacing::logarithmic},
               .y = {search.measure, spacing::logarithmic},
               .size = wide_picture_size,
               .contents = {dropped, complete},
               .note = search.outcome};
    if (search.merges.size() > 1) {
        const std::string name = fmt::format("the chosen design, 1 to {} merged", counted(search.merges.size(), "run"));
        chart.contents.push_back({name, mark::line, colours::green, search.merges});
    }
    chart.contents.push_back({"chosen", mark::ring, colours::ink, {search.chosen}});
    if (search.goal) chart.contents.push_back({"goal", mark::horizontal_rule, colours::vermilion, {{0, *search.goal}}});
    return draw(chart);
}

}  // namespace netbake::generator
