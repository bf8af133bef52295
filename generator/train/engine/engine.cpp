#include "engine/engine.hpp"

#include <algorithm>
#include <array>
#include <memory>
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

struct alignas(engine_alignment) cache_line {
    std::array<std::byte, engine_alignment> bytes;
};

/// The engine writes before it reads, and to clear its memory would take longer than some small runs.
std::unique_ptr<cache_line[]> uncleared_memory(std::size_t bytes) {
    return std::make_unique_for_overwrite<cache_line[]>(bytes / sizeof(cache_line) + 1);
}

/// Long tables are run in parts of this many rows, so that the values between layers take little memory.
constexpr std::size_t rows_at_once = 1024;

std::vector<double> run_layer(layer_shape layer, const double* parameters, std::span<const double> inputs) {
    const std::size_t rows = inputs.size() / layer.inputs;
    std::vector<double> outputs(rows * layer.neurons);
    const auto memory = uncleared_memory(best_variant().layer_bytes(layer));
    best_variant().run_layer(layer, parameters, inputs.data(), outputs.data(), rows, memory.get());
    return outputs;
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
    const auto suits = []<class Trainer>(const Trainer&) {
        return !NETBAKE_TARGET::detail::method<Trainer>::squared_errors_only;
    };
    return std::visit(suits, trainer);
}

training_summary train_parameters(const training_job& job, std::span<double> parameters,
                                  const epoch_observer& observer) {
    const auto memory = uncleared_memory(training_bytes(job.layers, job.trainer, job.threads));
    thread_pool threads(job.threads);
    return best_variant().train(job, parameters.data(), observer, threads, memory.get());
}

void run_network(std::span<const layer_shape> layers, std::span<const double> parameters,
                 std::span<const double> inputs, std::span<double> outputs) {
    const std::size_t width = layers.front().inputs;
    const std::size_t rows = inputs.size() / width;
    for (std::size_t first = 0; first < rows; first += rows_at_once) {
        std::span<const double> part = inputs.subspan(first * width, std::min(rows_at_once, rows - first) * width);
        std::vector<double> values;
        const double* layer_parameters = parameters.data();
        for (const layer_shape& layer : layers) {
            values = run_layer(layer, layer_parameters, part);
            part = values;
            layer_parameters += layer.parameter_count();
        }
        std::ranges::copy(values, outputs.subspan(first * layers.back().neurons).begin());
    }
}

}  // namespace netbake::generator
