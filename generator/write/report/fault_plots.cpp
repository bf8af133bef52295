#include "report/fault_plots.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <netbake/generator/text.hpp>

#include "report/plot.hpp"

namespace netbake::generator {
namespace {

/// A bar for each knockout, side by side, in a series for each layer.
std::vector<series> bars_by_layer(const std::vector<knockout>& knockouts, std::size_t target) {
    std::vector<series> layers;
    for (std::size_t i = 0; i < knockouts.size(); ++i) {
        const bool starts_layer = i == 0 || knockouts[i].layer != knockouts[i - 1].layer;
        if (starts_layer) {
            const colour shade = colours::palette[layers.size() % colours::palette.size()];
            layers.push_back({fmt::format("layer {}", knockouts[i].layer), mark::bars, shade});
        }
        layers.back().points.push_back({as_double(i + 1), knockouts[i].errors[target]});
    }
    return layers;
}

void add_dotted_curve(plot& chart, const std::string& name, colour shade, const std::vector<point>& curve) {
    chart.contents.push_back({name, mark::line, shade, curve});
    chart.contents.push_back({"", mark::dots, shade, curve});
}

}  // namespace

picture plot_knockouts(const model_summary& summary, const fault_tolerance& faults, std::size_t target) {
    const std::vector<knockout>& knockouts = faults.knockouts;
    const bool is_one_whole_layer =
        knockouts.size() == faults.hidden_neurons && knockouts.front().layer == knockouts.back().layer;
    const knockout& worst =
        *std::ranges::max_element(knockouts, {}, [&](const knockout& each) { return each.errors[target]; });
    const double intact = faults.intact[target];

    plot chart{.title = title_for_target("One hidden neuron knocked out", summary, target),
               .x = {is_one_whole_layer ? "hidden neuron" : "neurons tried, layer after layer", spacing::whole},
               .y = {fault_measure(summary)},
               .size = wide_picture_size,
               .contents = bars_by_layer(knockouts, target)};
    chart.contents.push_back(
        {fmt::format("intact: {:.4g}", intact), mark::horizontal_rule, colours::ink, {{0, intact}}});
    chart.note = fmt::format("{}. The worst is {:.4g}, without neuron {} of layer {}.",
                             describe_faults(summary, faults), worst.errors[target], worst.neuron, worst.layer);
    return draw(chart);
}

picture plot_noise(const model_summary& summary, const fault_tolerance& faults, std::size_t target) {
    std::vector<point> worst;
    std::vector<point> mean;
    for (const noise_level& level : faults.noise) {
        worst.push_back({level.percent, level.worst[target]});
        mean.push_back({level.percent, level.mean[target]});
    }

    plot chart{.title = title_for_target("Weight noise", summary, target),
               .x = {"noise on each weight (± %)", spacing::logarithmic},
               .y = {fault_measure(summary)}};
    add_dotted_curve(chart, fmt::format("worst of {}", faults.draws), colours::vermilion, worst);
    add_dotted_curve(chart, fmt::format("mean of {}", faults.draws), colours::blue, mean);
    chart.contents.push_back({"intact", mark::horizontal_rule, colours::ink, {{1, faults.intact[target]}}});
    // An invisible rule makes the axis start at 0.
    chart.contents.push_back({"", mark::horizontal_rule, colours::none, {{1, 0}}});
    return draw(chart);
}

}  // namespace netbake::generator
