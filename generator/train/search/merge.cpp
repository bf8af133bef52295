#include "search/merge.hpp"

namespace netbake::generator {

std::vector<layer_shape> merged_layers(std::span<const layer_shape> layers, std::size_t members) {
    std::vector<layer_shape> merged(layers.begin(), layers.end());
    for (std::size_t l = 1; l < merged.size(); ++l) merged[l].inputs = merged[l - 1].neurons *= members;
    return merged;
}

std::vector<double> merged_parameters(std::span<const layer_shape> layers,
                                      std::span<const std::vector<double>> members) {
    const std::vector<layer_shape> wide = merged_layers(layers, members.size());
    std::vector<double> merged(count_parameters(wide));
    for (std::size_t member = 0; member < members.size(); ++member) {
        const double* from = members[member].data();
        double* to = merged.data();
        for (std::size_t l = 0; l < layers.size(); ++l) {
            const layer_shape& layer = layers[l];
            const bool is_last = l + 1 == layers.size();
            const std::size_t first_input = l == 0 ? 0 : member * layer.inputs;
            const std::size_t first_neuron = is_last ? 0 : member * layer.neurons;
            const double share = is_last ? 1 / static_cast<double>(members.size()) : 1;
            for (std::size_t n = 0; n < layer.neurons; ++n) {
                double* const row = to + (first_neuron + n) * wide[l].inputs + first_input;
                for (std::size_t i = 0; i < layer.inputs; ++i) row[i] += share * from[n * layer.inputs + i];
                to[wide[l].weight_count() + first_neuron + n] += share * from[layer.weight_count() + n];
            }
            from += layer.parameter_count();
            to += wide[l].parameter_count();
        }
    }
    return merged;
}

}  // namespace netbake::generator
