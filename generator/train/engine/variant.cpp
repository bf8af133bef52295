#include "engine/variant.hpp"

#include <netbake/training/loop.hpp>

#include "engine/team_visitor.hpp"

namespace netbake::generator {
namespace {

using namespace netbake::NETBAKE_TARGET::detail;

struct table_samples {
    sample_rows rows;
    size_t inputs, outputs;

    size_t size() const noexcept { return rows.count; }
    const double* input(size_t q) const noexcept { return rows.inputs + q * inputs; }
    const double* target(size_t q) const noexcept { return rows.targets + q * outputs; }
};

/// Hands out aligned arrays from one allocation. Without one, it only counts.
struct arena {
    std::byte* memory = nullptr;
    size_t used = 0;

    template <class T>
    T* take(size_t count) noexcept {
        const size_t start = std::exchange(used, used + kernels::round_up(count * sizeof(T), 64));
        return memory == nullptr ? nullptr : reinterpret_cast<T*>(memory + start);
    }
};

template <class V>
column_activation<lane<V>> activation_of(activation kind) noexcept {
    return with_formula<lane<V>>(kind, []<class Formula>(Formula) { return &activate_column<V, Formula>; });
}

template <class Trainer>
struct training_memory {
    /// Adam's steps are too noisy to gain from double, and float is twice as fast.
    using T = std::conditional_t<std::is_same_v<Trainer, adam>, float, double>;
    using V = kernels::vec<T>;

    std::span<const layer_shape> layers;
    size_t sharing_threads;
    arena pool;
    workspace_layout<V, Trainer> layout{layers};
    placed_layer<T>* placed = pool.take<placed_layer<T>>(layers.size());
    T* workspace = pool.take<T>(layout.size);
    T* kept = pool.take<T>(memory_size<Trainer>(layers));
    size_t share_size =
        kernels::round_up(layout.trainer + count_parameters(layers) +
                              (method<Trainer>::needs_curvature ? gauss_newton<V>::sum_count(layers) : 0),
                          32);
    T* shares = pool.take<T>(sharing_threads * share_size);
    T* returned = pool.take<T>(count_parameters(layers));
};

template <class From, class To>
void convert(const From* from, To* to, size_t count) noexcept {
    for (size_t i = 0; i < count; ++i) to[i] = static_cast<To>(from[i]);
}

template <class Trainer>
training_summary train_with(const Trainer& trainer, const training_job& job, double* parameters,
                            const epoch_observer& observer, crew& team, void* memory) {
    const training_memory<Trainer> parts{job.layers, team.size(), {static_cast<std::byte*>(memory)}};
    using V = typename training_memory<Trainer>::V;
    const size_t size = count_parameters(job.layers), inputs = job.layers.front().inputs,
                 outputs = job.layers.back().neurons;
    place_layers(job.layers, activation_of<V>, parts.placed);
    objective<team_visitor<V>, table_samples, void> problem{
        {visitor<V>::of(job.layers, parts.placed, parts.workspace), &team, parts.shares, parts.share_size,
         parts.layout.trainer},
        {job.training, inputs, outputs},
        {job.validation, inputs, outputs}};
    auto observe = [&](const epoch_report& report, const lane<V>* weights) {
        if (!observer) return true;
        convert(weights, parameters, size);
        return observer(report, {parameters, size});
    };
    convert(parameters, parts.kept, size);
    training_state state;
    training_loop loop(trainer, problem, state, parts.kept, parts.workspace + parts.layout.trainer, observe);
    const training_summary summary = loop.finish(job.rules, parts.returned);
    convert(parts.returned, parameters, size);
    return summary;
}

training_summary train(const training_job& job, double* parameters, const epoch_observer& observer, crew& team,
                       void* memory) {
    return std::visit([&](const auto& trainer) { return train_with(trainer, job, parameters, observer, team, memory); },
                      job.trainer);
}

size_t bytes_to_train(std::span<const layer_shape> layers, const any_trainer& trainer, size_t threads) {
    return std::visit(
        [&]<class Trainer>(const Trainer&) { return training_memory<Trainer>{layers, threads, {}}.pool.used; },
        trainer);
}

/// A block of floats has twice the rows of one of doubles, and so the same size.
size_t layer_bytes(layer_shape layer) {
    return (block_pass<kernels::vec<double>>::scratch_size({&layer, 1}) + layer.parameter_count()) * sizeof(double);
}

template <class T>
void run_layer(layer_shape layer, const double* weights, const double* bias, const double* x, double* y, size_t rows,
               void* memory) {
    using V = kernels::vec<T>;
    placed_layer<T> placed;
    place_layers({&layer, 1}, activation_of<V>, &placed);
    block_pass<V> block{.layers = &placed, .depth = 1, .values = static_cast<T*>(memory)};
    T* parameters = block.values + block.scratch_size({&layer, 1});
    convert(weights, parameters, layer.weight_count());
    if (layer.has_bias) convert(bias, parameters + layer.weight_count(), layer.neurons);
    for (size_t first = 0; first < rows; first += block.capacity) {
        const size_t count = kernels::smaller(block.capacity, rows - first);
        block.take(table_samples{{x, y, rows}, layer.inputs, layer.neurons}, first, count);
        block.forward(parameters, false);
        T* out = block.outputs();
        for (size_t r = 0; layer.function == activation::softmax && r < count; r += block.lanes) {
            kernels::softmax_columns<V>(out + r, out + r, layer.neurons, block.stride);
        }
        for (size_t r = 0; r < count; ++r) {
            for (size_t n = 0; n < layer.neurons; ++n) y[(first + r) * layer.neurons + n] = out[n * block.stride + r];
        }
    }
}

}  // namespace

const engine_variant NETBAKE_ENGINE_VARIANT{bytes_to_train, train, run_layer<double>, run_layer<float>, layer_bytes};

}  // namespace netbake::generator
