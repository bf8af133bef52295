#include "engine/engine.hpp"

#include <array>
#include <netbake/detail/initialize.hpp>
#include <netbake/training/loop.hpp>
#include <vector>

#include "engine/variant.hpp"

namespace netbake::generator {
namespace {

const engine_variant& best_variant() {
#if defined(NETBAKE_X86_ENGINES)
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq")) {
        return avx512_engine;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return avx2_engine;
#endif
    return baseline_engine;
}

struct alignas(64) cache_line {
    std::array<std::byte, 64> bytes;
};

std::vector<cache_line> cleared_memory(std::size_t bytes) {
    return std::vector<cache_line>(bytes / sizeof(cache_line) + 1);
}

}  // namespace

void randomize(std::span<const layer_shape> layers, std::span<const value_range> input_ranges, std::uint64_t seed,
               std::span<double> parameters) {
    NETBAKE_TARGET::detail::initialize(layers, input_ranges, seed, parameters.data());
}

std::size_t training_bytes(std::span<const layer_shape> layers, const any_trainer& trainer, std::size_t threads) {
    return best_variant().training_bytes(layers, trainer, threads);
}

std::size_t curvature_cost(std::span<const layer_shape> layers) {
    return NETBAKE_TARGET::detail::gauss_newton<double>::sum_count(layers);
}

bool trains_on_cross_entropy(const any_trainer& trainer) {
    return std::visit(
        []<class Trainer>(const Trainer&) { return !NETBAKE_TARGET::detail::method<Trainer>::squared_errors_only; },
        trainer);
}

training_summary train_parameters(const training_job& job, std::span<double> parameters,
                                  const epoch_observer& observer) {
    auto memory = cleared_memory(training_bytes(job.layers, job.trainer, job.threads));
    crew team(job.threads);
    return best_variant().train(job, parameters.data(), observer, team, memory.data());
}

std::vector<double> run_layer(layer_shape layer, const double* weights, const double* bias,
                              std::span<const double> inputs, precision number_type) {
    const std::size_t rows = inputs.size() / layer.inputs;
    std::vector<double> outputs(rows * layer.neurons);
    auto memory = cleared_memory(best_variant().layer_bytes(layer));
    const auto run = number_type == precision::f32 ? best_variant().run_float_layer : best_variant().run_layer;
    run(layer, weights, bias, inputs.data(), outputs.data(), rows, memory.data());
    return outputs;
}

void run_network(std::span<const layer_shape> layers, std::span<const double> parameters,
                 std::span<const double> inputs, std::span<double> outputs) {
    const std::size_t width = layers.front().inputs, rows = inputs.size() / width;
    for (std::size_t first = 0; first < rows; first += rows_at_once) {
        std::span<const double> part = inputs.subspan(first * width, std::min(rows_at_once, rows - first) * width);
        std::vector<double> values;
        const double* weights = parameters.data();
        for (const layer_shape& layer : layers) {
            part = values = run_layer(layer, weights, layer.has_bias ? weights + layer.weight_count() : nullptr, part);
            weights += layer.parameter_count();
        }
        std::ranges::copy(values, outputs.subspan(first * layers.back().neurons).begin());
    }
}

}  // namespace netbake::generator
