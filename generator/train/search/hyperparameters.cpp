#include "search/hyperparameters.hpp"

#include <algorithm>

namespace netbake::generator {
namespace {

// The range of the search. Weight decay runs from next to none up to so much that nothing is learnt.
constexpr std::size_t most_hidden_layers = 3;
constexpr int weakest_weight_decay = -14;
constexpr int strongest_weight_decay = 5;
constexpr std::size_t most_epochs = 3200;  // six doublings

// A new layer is small, because trainlm's work grows with the square of the parameters.
constexpr std::size_t neurons_in_first_layer = 2;
constexpr std::size_t most_neurons_in_new_layer = 8;

/// Half as many again, rounded up. `narrow` is the way back.
std::size_t wider(std::size_t neurons) { return neurons + (neurons + 1) / 2; }

void widen(hyperparameters& design) { std::ranges::transform(design.hidden, design.hidden.begin(), wider); }

void narrow(hyperparameters& design) {
    for (std::size_t& neurons : design.hidden) neurons = 2 * neurons / 3;
}

void widen_first_layer(hyperparameters& design) {
    if (!design.hidden.empty()) design.hidden.front() = wider(design.hidden.front());
}

void add_layer(hyperparameters& design) {
    std::vector<std::size_t>& hidden = design.hidden;
    hidden.push_back(hidden.empty() ? neurons_in_first_layer : std::min(hidden.back(), most_neurons_in_new_layer));
}

void remove_layer(hyperparameters& design) {
    if (!design.hidden.empty()) design.hidden.pop_back();
}

void remove_neuron(hyperparameters& design) {
    if (design.hidden.empty()) return;
    std::size_t& widest = *std::ranges::max_element(design.hidden);
    --widest;
}

void weaken_weight_decay(hyperparameters& design) { --design.weight_decay_steps; }

void strengthen_weight_decay(hyperparameters& design) { ++design.weight_decay_steps; }

/// A wider network often pays only with more regularisation, which two steps in turn would not find.
void widen_and_regularise(hyperparameters& design) {
    widen(design);
    strengthen_weight_decay(design);
}

void train_longer(hyperparameters& design) { design.epochs *= 2; }

auto switch_to(activation function) {
    return [function](hyperparameters& design) {
        if (!design.hidden.empty()) design.function = function;
    };
}

bool is_in_range(const hyperparameters& design) {
    if (design.hidden.size() > most_hidden_layers || std::ranges::count(design.hidden, 0U) > 0) return false;
    if (design.epochs > most_epochs) return false;
    return design.weight_decay_steps >= weakest_weight_decay && design.weight_decay_steps <= strongest_weight_decay;
}

}  // namespace

std::optional<hyperparameters> search_step::from(hyperparameters design) const {
    change(design);
    return is_in_range(design) ? std::optional(design) : std::nullopt;
}

std::vector<search_step> search_steps(bool varies_activation, bool removes_single_neurons) {
    std::vector<search_step> steps{
        {-0.12, add_layer},
        {-0.10, weaken_weight_decay},
        {-0.10, strengthen_weight_decay},
        {-0.09, widen},
        {-0.06, train_longer},
        {-0.03, narrow},
        {-0.02, widen_first_layer},
        {-0.02, widen_and_regularise},
        {0, remove_layer},
    };
    if (removes_single_neurons) steps.push_back({-0.02, remove_neuron});
    if (varies_activation) {
        steps.push_back({-0.04, switch_to(activation::silu)});
        steps.push_back({-0.02, switch_to(activation::tansig)});
        steps.push_back({-0.01, switch_to(activation::relu)});
        steps.push_back({0, switch_to(activation::elu)});
        steps.push_back({0.01, switch_to(activation::gelu)});
        steps.push_back({0.01, switch_to(activation::softplus)});
    }
    return steps;
}

}  // namespace netbake::generator
