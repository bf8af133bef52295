// FANN in float, by RPROP or by incremental training, with no momentum and plain squared errors.

#include <algorithm>
#include <cstddef>
#include <vector>

#include <floatfann.h>

#include "../../support/shape.hpp"
#include "../../support/timing.hpp"
#include "../entry.hpp"

namespace netbake::benchmarks {
namespace {

/// For each of FANN's weights in turn, its index among netbake's parameters.
/// FANN keeps each neuron's bias after its weights, and netbake keeps a layer's biases together.
std::vector<std::size_t> parameter_order() {
    std::vector<std::size_t> order;
    std::size_t layer_start = 0;
    for (const layer_shape& layer : layers) {
        for (std::size_t n = 0; n < layer.neurons; ++n) {
            for (std::size_t i = 0; i < layer.inputs; ++i) order.push_back(layer_start + n * layer.inputs + i);
            order.push_back(layer_start + layer.weight_count() + n);
        }
        layer_start += layer.parameter_count();
    }
    return order;
}

fann* create_network(method kind) {
    std::vector<unsigned> sizes{inputs};
    for (const layer_shape& layer : layers) sizes.push_back(static_cast<unsigned>(layer.neurons));
    fann* const net = fann_create_standard_array(static_cast<unsigned>(sizes.size()), sizes.data());

    // With a steepness of 1, these are tansig and purelin.
    fann_set_activation_function_hidden(net, FANN_SIGMOID_SYMMETRIC);
    fann_set_activation_function_output(net, FANN_LINEAR);
    fann_set_activation_steepness_hidden(net, 1);
    fann_set_activation_steepness_output(net, 1);

    fann_set_train_error_function(net, FANN_ERRORFUNC_LINEAR);
    fann_set_training_algorithm(net, kind == method::online ? FANN_TRAIN_INCREMENTAL : FANN_TRAIN_RPROP);
    fann_set_learning_rate(net, static_cast<float>(online_rate));
    return net;
}

}  // namespace

void run_request(const training_request* request, training_reply* reply) {
    fann* const net = create_network(request->kind);
    const std::vector<std::size_t> order = parameter_order();
    for (std::size_t k = 0; k < order.size(); ++k) net->weights[k] = static_cast<fann_type>(request->start[order[k]]);

    // FANN keeps all its rows in one block, so the first row leads to them all.
    fann_train_data* const data = fann_create_train(static_cast<unsigned>(request->rows), inputs, outputs);
    std::copy_n(request->inputs, request->rows * inputs, data->input[0]);
    std::copy_n(request->targets, request->rows * outputs, data->output[0]);

    reply->seconds = seconds_for([&] { fann_train_epoch(net, data); }, request->epochs);
    reply->passes = request->epochs;

    for (std::size_t k = 0; k < order.size(); ++k) request->trained[order[k]] = net->weights[k];
    fann_destroy_train(data);
    fann_destroy(net);
}

}  // namespace netbake::benchmarks
