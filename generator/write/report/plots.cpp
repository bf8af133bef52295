#include "report/plots.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "fit/record.hpp"
#include "model/layer_stack.hpp"
#include "report/tables.hpp"
#include "report/thinning.hpp"

namespace netbake::generator {
namespace {

constexpr std::size_t most_dots = 1200, most_stretches = 400;

colour colour_of_split(std::string_view name) { return palette[name == "validation" ? 1 : name == "test" ? 2 : 0]; }

series split_series(const std::string& name, mark kind) { return {name, kind, colour_of_split(name)}; }

/// Leaves room in a title for the words around the name.
std::string short_name(const model& fitted, std::size_t target) { return shortened(target_name(fitted, target), 24); }

axis error_axis(const model& trained, performance measure) {
    const layer_stack stack = to_layer_stack(trained.network);
    if (ends_in_softmax(stack.layers)) return {"cross-entropy", spacing::logarithmic};
    const bool sums = measure == performance::sse;
    return {
        fmt::format("{} squared error{}", sums ? "summed" : "mean", stack.output_scaling ? " (scaled targets)" : ""),
        spacing::logarithmic};
}

axis trainer_error_axis(const fit_result& fit) {
    return error_axis(fit.trained, performance_of(fit.plan.settings.trainer));
}

/// Keeps the ends, and the lowest and highest point of each stretch, so that no spike is lost.
std::vector<point> outline_of(const std::vector<point>& curve) {
    if (curve.size() <= 2 * most_stretches) return curve;
    std::vector<point> kept{curve.front()};
    for (std::size_t i = 0; i < most_stretches; ++i) {
        const auto [low, high] =
            std::ranges::minmax_element(curve.data() + i * curve.size() / most_stretches,
                                        curve.data() + (i + 1) * curve.size() / most_stretches, {}, &point::y);
        kept.insert(kept.end(), {*std::min(low, high), *std::max(low, high)});
    }
    kept.push_back(curve.back());
    return kept;
}

struct prediction {
    double input;  ///< the first
    double actual;
    double predicted;

    double residual() const { return actual - predicted; }
};

prediction prediction_at(const predicted_rows& split, std::size_t row, std::size_t target) {
    const std::size_t i = row * (split.outputs.size() / split.rows.count) + target;
    return {split.rows.inputs[row * (split.rows.inputs.size() / split.rows.count)], split.rows.targets[i],
            split.outputs[i]};
}

/// A sample of the rows, and those that a reviewer would miss most: the two with the extreme residuals.
std::vector<std::size_t> rows_to_show(const predicted_rows& split, std::size_t target, std::size_t most) {
    std::vector<std::size_t> rows = spread_over(split.rows.count, most);
    const auto residual = [&](std::size_t row) { return prediction_at(split, row, target).residual(); };
    std::size_t lowest = 0, highest = 0;
    for (std::size_t row = 0; row < split.rows.count; ++row) {
        if (residual(row) < residual(lowest)) lowest = row;
        if (residual(row) > residual(highest)) highest = row;
    }
    for (const std::size_t row : {lowest, highest}) {
        if (std::ranges::find(rows, row) == rows.end()) rows.push_back(row);
    }
    return rows;
}

void add_rows(plot& chart, split_list splits, std::size_t target, point (*place)(const prediction&)) {
    std::size_t total = 0, shown = 0;
    for (const predicted_rows& split : splits) total += split.rows.count;
    for (const predicted_rows& split : splits) {
        series& dots = chart.layers.emplace_back(split_series(split.name, mark::dots));
        for (const std::size_t row : rows_to_show(split, target, most_dots * split.rows.count / total + 1))
            dots.points.push_back(place(prediction_at(split, row, target)));
        shown += dots.points.size();
    }
    if (shown < total) chart.note = fmt::format("{} of {} rows, the largest residuals among them.", shown, total);
}

extent input_range(const model& fitted, split_list splits) {
    extent range;
    for (const value_range& known : fitted.input_ranges) {
        range.add(known.low);
        range.add(known.high);
    }
    for (const predicted_rows& split : splits) {
        for (const double input : split.rows.inputs) range.add(input);
    }
    return range;
}

}  // namespace

picture plot_history(const fit_result& fit) {
    const std::vector<epoch_errors>& history = fit.restarts.history;
    plot chart{"Error against epoch", {"epoch", spacing::whole}, trainer_error_axis(fit), wide_plot_size};
    const auto add_curve = [&](const std::string& name, auto member) {
        std::vector<point> curve;
        for (std::size_t epoch = 0; epoch < history.size(); ++epoch) {
            const std::optional<double> value = history[epoch].*member;
            if (value) curve.push_back({static_cast<double>(epoch), *value});
        }
        chart.layers.emplace_back(split_series(name, mark::line)).points = outline_of(curve);
    };
    add_curve("training", &epoch_errors::training);
    add_curve("validation", &epoch_errors::validation);
    add_curve("test", &epoch_errors::test);

    const training_summary& run = fit.chosen_run();
    const point chosen{static_cast<double>(run.chosen_epoch), score_of(run)};
    chart.layers.push_back({"", mark::upright, ink, {chosen}});
    chart.layers.push_back({fmt::format("chosen: epoch {}", run.chosen_epoch), mark::ring, ink, {chosen}});
    chart.note = fmt::format("{}, run {}: kept {}.", name_of(fit.plan.settings.trainer), fit.restarts.chosen + 1,
                             describe_stop(run));
    if (history.size() > 2 * most_stretches)
        chart.note += fmt::format(" Drawn from the lowest and highest error in each of {} stretches.", most_stretches);
    return draw(chart);
}

picture plot_restarts(const fit_result& fit) {
    const auto& runs = fit.restarts.runs;
    std::vector<std::size_t> usable;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        if (runs[i] && runs[i]->stopped_by != stop_reason::diverged) usable.push_back(i);
    }
    series training = split_series("training", mark::dots), validation = split_series("validation", mark::dots);
    std::vector<std::size_t> shown = spread_over(usable.size(), most_dots / 2);
    for (std::size_t& i : shown) i = usable[i];
    if (std::ranges::find(shown, fit.restarts.chosen) == shown.end()) shown.back() = fit.restarts.chosen;
    for (const std::size_t i : shown) {
        training.points.push_back({static_cast<double>(i + 1), runs[i]->error});
        if (runs[i]->validation_error) validation.points.push_back({static_cast<double>(i + 1), score_of(*runs[i])});
    }
    const point chosen{static_cast<double>(fit.restarts.chosen + 1), score_of(fit.chosen_run())};
    plot chart{"Spread over restarts", {"run", spacing::whole}, trainer_error_axis(fit)};
    chart.layers = {training, validation, {"chosen", mark::ring, ink, {chosen}}};

    const auto score = [&](std::size_t i) { return score_of(*runs[i]); };
    std::ranges::sort(usable, {}, score);
    const double median = (score(usable[usable.size() / 2]) + score(usable[(usable.size() - 1) / 2])) / 2;
    chart.note = usable.size() == 1 ? "One run shows no spread."
                                    : fmt::format("{}: best {:.3g}, median {:.3g}, worst {:.3g}.",
                                                  validation.points.empty() ? "Training" : "Validation", chosen.y,
                                                  median, score(usable.back()));
    if (usable.size() < runs.size())
        chart.note += fmt::format(" {} of {} runs diverged or never began.", runs.size() - usable.size(), runs.size());
    if (shown.size() < usable.size()) chart.note += fmt::format(" A sample of {} runs is drawn.", shown.size());
    return draw(chart);
}

picture plot_candidates(const search_result& search) {
    const auto place = [](const candidate& each, std::size_t members) {
        return point{static_cast<double>(each.cost(members)), each.error(members)};
    };
    series complete{"candidate", mark::dots, palette[0]}, dropped{"dropped early", mark::dots, palette[4]};
    for (const std::size_t i : spread_over(search.candidates.size(), most_dots)) {
        const candidate& each = search.candidates[i];
        (each.is_complete ? complete : dropped).points.push_back(place(each, each.members));
    }
    const candidate& best = search.chosen;
    series merges{fmt::format("the chosen design, 1 to {} merged", counted(best.most_members, "run")), mark::line,
                  palette[1]};
    for (std::size_t members = 1; best.most_members > 1 && members <= best.most_members; ++members)
        merges.points.push_back(place(best, members));

    const point chosen = place(best, best.members);
    plot chart{"Error against cost",
               {"multiply-adds per call", spacing::logarithmic},
               error_axis(search.trained, performance::mse),
               wide_plot_size};
    chart.layers = {dropped, complete, merges, {"chosen", mark::ring, ink, {chosen}}};
    if (search.goal) chart.layers.push_back({"goal", mark::level, palette[2], {{chosen.x, *search.goal}}});
    chart.note = fmt::format("{}; kept {}.", describe_effort(search), describe(best));
    return draw(chart);
}

picture plot_agreement(const model& fitted, split_list splits, std::size_t target) {
    plot chart{"Predicted against actual: " + short_name(fitted, target), {"actual"}, {"predicted"}};
    add_rows(chart, splits, target, [](const prediction& row) { return point{row.actual, row.predicted}; });
    extent both;
    for (const series& dots : chart.layers) {
        for (const point at : dots.points) {
            both.add(at.x);
            both.add(at.y);
        }
    }
    chart.layers.insert(chart.layers.begin(),
                        {"exact", mark::line, "#a9b1bc", {{both.low, both.low}, {both.high, both.high}}});
    return draw(chart);
}

picture plot_residuals(const model& fitted, split_list splits, std::size_t target) {
    plot chart{"Residuals: " + short_name(fitted, target), {"predicted"}, {"actual − predicted"}};
    add_rows(chart, splits, target, [](const prediction& row) { return point{row.predicted, row.residual()}; });
    chart.layers.push_back({"", mark::level, ink, {{0, 0}}});
    return draw(chart);
}

picture plot_residual_histogram(const model& fitted, split_list splits, std::size_t target) {
    extent range;
    std::size_t total = 0;
    for (const predicted_rows& split : splits) {
        for (std::size_t row = 0; row < split.rows.count; ++row)
            range.add(prediction_at(split, row, target).residual());
        total += split.rows.count;
    }
    range.add(0);
    const double bins = std::clamp(std::round(1.5 * std::sqrt(static_cast<double>(total))), 5.0, 41.0);
    const double width = range.high - range.low > 1e-290 ? (range.high - range.low) / (bins - 1) : 1;
    const double first = std::round(range.low / width);  // bins are centred on multiples of their width
    std::vector<point> counts(static_cast<std::size_t>(bins) + 1);
    for (std::size_t i = 0; i < counts.size(); ++i) counts[i].x = (first + static_cast<double>(i)) * width;

    // Each split's bars hold those before it as well, and stand behind them.
    plot chart{
        "Residuals of every row: " + short_name(fitted, target), {"actual − predicted"}, {"rows", spacing::whole}};
    for (const predicted_rows& split : splits) {
        for (std::size_t row = 0; row < split.rows.count; ++row) {
            const double bin = std::round(prediction_at(split, row, target).residual() / width) - first;
            if (bin >= 0 && bin <= bins) ++counts[static_cast<std::size_t>(bin)].y;
        }
        series bars{split.name, mark::bars, colour_of_split(split.name), counts, 0.9 * width};
        std::erase_if(bars.points, [](point bin) { return bin.y == 0; });
        chart.layers.insert(chart.layers.begin(), bars);
    }
    chart.layers.push_back({"", mark::upright, ink, {{0, 0}}});
    return draw(chart);
}

picture plot_curve(const model& fitted, split_list splits, std::size_t target) {
    const extent known = input_range(fitted, splits);
    const value_range range = known.low <= known.high ? value_range{known.low, known.high} : value_range{};
    std::vector<double> inputs(most_stretches + 1);
    for (std::size_t i = 0; i < inputs.size(); ++i)
        inputs[i] = std::lerp(range.low, range.high, static_cast<double>(i) / most_stretches);
    const std::vector<double> outputs = evaluate(fitted.network, inputs);
    const std::size_t width = fitted.network.output_count();

    plot chart{"Fitted curve: " + short_name(fitted, target),
               {fitted.inputs.empty() ? "input" : fitted.inputs.front().name},
               {fitted.is_classifier() ? "probability" : target_name(fitted, target)},
               {1232, 360}};
    const auto add_curve = [&](const std::string& name, colour shade, std::size_t output) {
        series& curve = chart.layers.emplace_back(series{name, mark::line, shade});
        for (std::size_t i = 0; i < inputs.size(); ++i)
            curve.points.push_back({inputs[i], outputs[i * width + output]});
    };
    if (fitted.is_classifier()) {
        for (std::size_t i = 0; i < std::min(width, palette.size()); ++i)
            add_curve(fitted.outputs.front().categories[i], palette[i], i);
        if (width > palette.size()) chart.note = fmt::format("The first {} of {} labels.", palette.size(), width);
    } else {
        add_rows(chart, splits, target, [](const prediction& row) { return point{row.input, row.actual}; });
        add_curve("network", ink, target);
    }
    if (known.low > known.high) chart.note += " The model does not say what range its input has.";
    return draw(chart);
}

picture plot_knockouts(const model& fitted, const fault_tolerance& faults, std::size_t target) {
    plot chart{"One hidden neuron knocked out: " + short_name(fitted, target),
               {"hidden neuron", spacing::whole},
               {fault_measure(fitted)},
               wide_plot_size};
    const bool is_whole_layer = faults.knockouts.size() == faults.hidden_neurons &&
                                faults.knockouts.front().layer == faults.knockouts.back().layer;
    if (!is_whole_layer) chart.x.title = "neurons tried, layer after layer";
    const knockout* worst = &faults.knockouts.front();
    std::size_t layer = 0;
    double place = 0;
    for (const knockout& each : faults.knockouts) {
        if (std::exchange(layer, each.layer) != each.layer)
            chart.layers.push_back(
                {fmt::format("layer {}", layer), mark::bars, palette[chart.layers.size() % palette.size()]});
        chart.layers.back().points.push_back({++place, each.errors[target]});
        if (each.errors[target] > worst->errors[target]) worst = &each;
    }
    chart.layers.push_back(
        {fmt::format("intact: {:.4g}", faults.intact[target]), mark::level, ink, {{0, faults.intact[target]}}});
    chart.note = fmt::format("{}. The worst is {:.4g}, without neuron {} of layer {}.", describe_faults(fitted, faults),
                             worst->errors[target], worst->neuron, worst->layer);
    return draw(chart);
}

picture plot_noise(const model& fitted, const fault_tolerance& faults, std::size_t target) {
    plot chart{"Weight noise: " + short_name(fitted, target),
               {"noise on each weight (± %)", spacing::logarithmic},
               {fault_measure(fitted)}};
    const auto add_curve = [&](std::string_view name, colour shade, fault_errors noise_level::* member) {
        std::vector<point> curve;
        curve.reserve(faults.noise.size());
        for (const noise_level& each : faults.noise) curve.push_back({each.percent, (each.*member)[target]});
        chart.layers.push_back({fmt::format("{} of {}", name, faults.draws), mark::line, shade, curve});
        chart.layers.push_back({"", mark::dots, shade, curve});
    };
    add_curve("worst", palette[2], &noise_level::worst);
    add_curve("mean", palette[0], &noise_level::mean);
    chart.layers.push_back({"intact", mark::level, ink, {{1, faults.intact[target]}}});
    chart.layers.push_back({"", mark::level, "none", {{1, 0}}});  // so that the axis starts at 0
    return draw(chart);
}

}  // namespace netbake::generator
