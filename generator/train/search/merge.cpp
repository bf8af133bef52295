#include "search/merge.hpp"

namespace netbake::generator {
namespace {

/// Where one member's layer lies within the merged layer.
struct placement {
    std::size_t first_input;
    std::size_t first_neuron;
    double factor;  ///< on its weights and biases
};

void add_layer(layer_shape layer, const double* from, placement place, layer_shape merged, double* to) {
    const double* const biases = from + layer.weight_count();
    double* const merged_biases = to + merged.weight_count();
    for (std::size_t n = 0; n < layer.neurons; ++n) {
        const std::size_t neuron = place.first_neuron + n;
        double* const row = to + neuron * merged.inputs + place.first_input;
        for (std::size_t i = 0; i < layer.inputs; ++i) row[i] += place.factor * from[n * layer.inputs + i];
        merged_biases[neuron] += place.factor * biases[n];
    }
}

}  // namespace

std::vector<layer_shape> merged_layers(std::span<const layer_shape> layers, std::size_t members) {
    std::vector<layer_shape> merged(layers.begin(), layers.end());
    for (std::size_t l = 1; l < merged.size(); ++l) {
        merged[l - 1].neurons *= members;
        merged[l].inputs = merged[l - 1].neurons;
    }
    return merged;
}

std::vector<double> merged_parameters(std::span<const layer_shape> layers,
                                      std::span<const std::vector<double>> members) {
    const std::vector<layer_shape> merged = merged_layers(layers, members.size());
    std::vector<double> parameters(count_parameters(merged));
    for (std::size_t member = 0; member < members.size(); ++member) {
        const double* from = members[member].data();
        double* to = parameters.data();
        for (std::size_t l = 0; l < layers.size(); ++l) {
            // The members share the first layer's inputs. They share the last layer's neurons, which take their mean.
            const bool is_last = l + 1 == layers.size();
            const placement place{.first_input = l == 0 ? 0 : member * layers[l].inputs,
                                  .first_neuron = is_last ? 0 : member * layers[l].neurons,
                                  .factor = is_last ? 1 / static_cast<double>(members.size()) : 1};
            add_layer(layers[l], from, place, merged[l], to);
            from += layers[l].parameter_count();
            to += merged[l].parameter_count();
        }
    }
    return parameters;
}

}  // namespace netbake::generator
