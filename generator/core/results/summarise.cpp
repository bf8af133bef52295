#include "results/summarise.hpp"

#include "model/names.hpp"

namespace netbake::generator {
namespace {

std::vector<column_summary> summarise_columns(const std::vector<column>& columns) {
    std::vector<column_summary> summaries;
    summaries.reserve(columns.size());
    for (const column& each : columns) summaries.push_back({each.name, each.categories});
    return summaries;
}

}  // namespace

model_summary summarise(const model& known) {
    model_summary summary{.input_count = known.network.input_count(),
                          .output_count = known.network.output_count(),
                          .inputs = summarise_columns(known.inputs),
                          .outputs = summarise_columns(known.outputs),
                          .input_ranges = known.input_ranges,
                          .training = known.training};
    for (const layer_shape& layer : dense_shapes(known.network)) {
        summary.layers.push_back({.inputs = layer.inputs,
                                  .neurons = layer.neurons,
                                  .activation = std::string(name_in(activation_names, layer.function)),
                                  .has_bias = layer.has_bias,
                                  .parameters = layer.parameter_count()});
        summary.parameters += layer.parameter_count();
    }
    return summary;
}

}  // namespace netbake::generator
