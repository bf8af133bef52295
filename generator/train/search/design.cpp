#include "search/design.hpp"

#include <algorithm>

namespace netbake::generator {
namespace {

std::size_t wider(std::size_t neurons) { return neurons + (neurons + 1) / 2; }

void widen(hyperparameters& design) { std::ranges::transform(design.hidden, design.hidden.begin(), wider); }

void narrow(hyperparameters& design) {
    for (std::size_t& neurons : design.hidden) neurons = 2 * neurons / 3;
}

void deepen(hyperparameters& design) {
    design.hidden.push_back(design.hidden.empty() ? 2 : std::min<std::size_t>(design.hidden.back(), 8));
}

void drop_layer(hyperparameters& design) {
    if (!design.hidden.empty()) design.hidden.pop_back();
}

void widen_first(hyperparameters& design) {
    if (!design.hidden.empty()) design.hidden.front() = wider(design.hidden.front());
}

void trim(hyperparameters& design) {
    if (!design.hidden.empty()) --*std::ranges::max_element(design.hidden);
}

design_step switch_to(activation function, double promise) {
    return {promise, [function](hyperparameters& design) {
                if (!design.hidden.empty()) design.function = function;
            }};
}

}  // namespace

std::optional<hyperparameters> design_step::from(hyperparameters start) const {
    change(start);
    const bool is_in_range = start.hidden.size() <= 3 && std::ranges::count(start.hidden, 0U) == 0 &&
                             start.decay_steps >= -14 && start.decay_steps <= 5 && start.epochs <= 3200;
    return is_in_range ? std::optional(start) : std::nullopt;
}

std::vector<design_step> design_steps(bool varies_activation, bool trims_neurons) {
    std::vector<design_step> steps{
        {-0.12, deepen},
        {-0.10, [](hyperparameters& design) { --design.decay_steps; }},
        {-0.10, [](hyperparameters& design) { ++design.decay_steps; }},
        {-0.09, widen},
        {-0.06, [](hyperparameters& design) { design.epochs *= 2; }},
        {-0.03, narrow},
        {-0.02, widen_first},
        {-0.02, [](hyperparameters& design) { widen(design), ++design.decay_steps; }},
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
