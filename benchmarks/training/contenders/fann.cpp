// FANN in float, by RPROP or by incremental training, with no momentum and plain squared errors.

#include <floatfann.h>
#include <vector>

#include "../../support/shape.hpp"
#include "../../support/timing.hpp"
#include "../entry.hpp"

namespace netbake::benchmarks {
namespace {

/// FANN keeps each neuron's bias after its weights.
template <class F>
void for_each_parameter(fann* net, F f) {
    fann_type* own = net->weights;
    std::size_t first = 0;
    for (const layer_shape& layer : layers) {
        for (std::size_t n = 0; n < layer.neurons; ++n) {
            for (std::size_t i = 0; i < layer.inputs; ++i) f(*own++, first + n * layer.inputs + i);
            f(*own++, first + layer.weight_count() + n);
        }
        first += layer.parameter_count();
    }
}

}  // namespace

void run_request(const training_request* request, training_reply* reply) {
    std::vector<unsigned> sizes{inputs};
    for (const layer_shape& layer : layers) sizes.push_back(static_cast<unsigned>(layer.neurons));
    fann* const net = fann_create_standard_array(static_cast<unsigned>(sizes.size()), sizes.data());
    fann_set_activation_function_hidden(net, FANN_SIGMOID_SYMMETRIC);
    fann_set_activation_function_output(net, FANN_LINEAR);
    fann_set_activation_steepness_hidden(net, 1);
    fann_set_activation_steepness_output(net, 1);
    fann_set_train_error_function(net, FANN_ERRORFUNC_LINEAR);
    fann_set_training_algorithm(net, request->kind == work::online ? FANN_TRAIN_INCREMENTAL : FANN_TRAIN_RPROP);
    fann_set_learning_rate(net, static_cast<float>(online_rate));
    for_each_parameter(net, [&](fann_type& own, std::size_t k) { own = static_cast<fann_type>(request->start[k]); });

    fann_train_data* const data = fann_create_train(static_cast<unsigned>(request->rows), inputs, outputs);
    std::copy_n(request->inputs, request->rows * inputs, data->input[0]);
    std::copy_n(request->targets, request->rows * outputs, data->output[0]);
    reply->seconds = seconds_for([&] { fann_train_epoch(net, data); }, request->epochs);
    reply->passes = request->epochs;
    for_each_parameter(net, [&](fann_type own, std::size_t k) { request->trained[k] = own; });
    fann_destroy_train(data);
    fann_destroy(net);
}

}  // namespace netbake::benchmarks
