#include "search/design.hpp"

#include <algorithm>

namespace netbake::generator {
namespace {

std::size_t wider(std::size_t neurons) { return neurons + (neurons + 1) / 2; }

void widen(design& plan) { std::ranges::transform(plan.hidden, plan.hidden.begin(), wider); }

void narrow(design& plan) {
    for (std::size_t& neurons : plan.hidden) neurons = 2 * neurons / 3;
}

void deepen(design& plan) {
    plan.hidden.push_back(plan.hidden.empty() ? 2 : std::min<std::size_t>(plan.hidden.back(), 8));
}

void drop_layer(design& plan) {
    if (!plan.hidden.empty()) plan.hidden.pop_back();
}

void widen_first(design& plan) {
    if (!plan.hidden.empty()) plan.hidden.front() = wider(plan.hidden.front());
}

void trim(design& plan) {
    if (!plan.hidden.empty()) --*std::ranges::max_element(plan.hidden);
}

design_step switch_to(activation function, double promise) {
    return {promise, [function](design& plan) {
                if (!plan.hidden.empty()) plan.function = function;
            }};
}

}  // namespace

std::optional<design> design_step::from(design start) const {
    change(start);
    const bool is_in_range = start.hidden.size() <= 3 && std::ranges::count(start.hidden, 0U) == 0 &&
                             start.decay_steps >= -14 && start.decay_steps <= 5 && start.epochs <= 3200;
    return is_in_range ? std::optional(start) : std::nullopt;
}

std::vector<design_step> design_steps(bool varies_activation, bool trims_neurons) {
    std::vector<design_step> steps{
        {-0.12, deepen},
        {-0.10, [](design& plan) { --plan.decay_steps; }},
        {-0.10, [](design& plan) { ++plan.decay_steps; }},
        {-0.09, widen},
        {-0.06, [](design& plan) { plan.epochs *= 2; }},
        {-0.03, narrow},
        {-0.02, widen_first},
        {-0.02, [](design& plan) { widen(plan), ++plan.decay_steps; }},
        {0, drop_layer},
    };
    if (trims_neurons) steps.push_back({-0.02, trim});
    if (varies_activation) {
        steps.insert(steps.end(), {switch_to(activation::silu, -0.04), switch_to(activation::tansig, -0.02),
                                   switch_to(activation::relu, -0.01), switch_to(activation::elu, 0),
                                   switch_to(activation::gelu, 0.01), switch_to(activation::softplus, 0.01)});
    }
    return steps;
}

}  // namespace netbake::generator
