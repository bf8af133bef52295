// The library's trainers, instantiated for layers that are sized at run time. variants.cmake compiles this file once
// for each instruction set, and names the result through NETBAKE_ENGINE_VARIANT.
#include "engine/variant.hpp"

#include <cstddef>
#include <type_traits>
#include <variant>

#include <netbake/training/loop.hpp>

#include "engine/parallel_visitor.hpp"

namespace netbake::generator {
namespace {

using namespace netbake::NETBAKE_TARGET::detail;

/// Row-major rows, as the samples that the library's trainers take.
struct table_samples {
    sample_rows rows;
    size_t inputs;
    size_t outputs;

    size_t size() const noexcept { return rows.count; }
    const double* input(size_t row) const noexcept { return rows.inputs + row * inputs; }
    const double* target(size_t row) const noexcept { return rows.targets + row * outputs; }
};

/// Hands out aligned arrays from one allocation. Without one, it only counts their bytes.
struct arena {
    std::byte* memory = nullptr;
    size_t used = 0;

    template <class T>
    T* take(size_t count) noexcept {
        const size_t start = used;
        used += kernels::round_up(count * sizeof(T), engine_alignment);
        return memory == nullptr ? nullptr : reinterpret_cast<T*>(memory + start);
    }
};

template <class V>
column_activation<lane<V>> activation_of(activation kind) noexcept {
    return with_formula<lane<V>>(kind, []<class Formula>(Formula) { return &activate_column<V, Formula>; });
}

/// The arrays of one training run. The caller gives the first three members, and the rest follow from them.
template <class Trainer>
struct training_memory {
    /// Adam's steps are too noisy to gain from double, and float is twice as fast.
    using T = std::conditional_t<std::is_same_v<Trainer, adam>, float, double>;
    using V = kernels::vec<T>;

    std::span<const layer_shape> layers;
    size_t thread_count;
    arena source;

    workspace_layout<V, Trainer> layout{layers};
    placed_layer<T>* placed_layers = source.take<placed_layer<T>>(layers.size());
    T* workspace = source.take<T>(layout.size);
    T* trainer_memory = source.take<T>(memory_size<Trainer>(layers));  ///< starts with the current weights
    size_t size_per_thread = count_per_thread();
    T* thread_memory = source.take<T>(thread_count * size_per_thread);
    T* result = source.take<T>(count_parameters(layers));

    /// A visitor's scratch is the part of the workspace before the trainer's own.
    size_t scratch_size() const noexcept { return layout.trainer; }

    /// As parallel_visitor lays it out. It is of whole cache lines, so that no two threads write to one.
    size_t count_per_thread() const noexcept {
        const size_t curvature_size = method<Trainer>::needs_curvature ? gauss_newton<V>::sum_count(layers) : 0;
        return kernels::round_up(scratch_size() + count_parameters(layers) + curvature_size, 32);
    }
};

template <class From, class To>
void convert(const From* from, To* to, size_t count) noexcept {
    for (size_t i = 0; i < count; ++i) to[i] = static_cast<To>(from[i]);
}

template <class Trainer>
training_summary train_with(const Trainer& trainer, const training_job& job, double* parameters,
                            const epoch_observer& observer, thread_pool& threads, void* memory) {
    using V = typename training_memory<Trainer>::V;
    const training_memory<Trainer> arrays{job.layers, threads.size(), {static_cast<std::byte*>(memory)}};
    const size_t parameter_count = count_parameters(job.layers);
    const size_t inputs = job.layers.front().inputs;
    const size_t outputs = job.layers.back().neurons;

    place_layers(job.layers, activation_of<V>, arrays.placed_layers);
    const parallel_visitor<V> pass{visitor<V>::of(job.layers, arrays.placed_layers, arrays.workspace), &threads,
                                   arrays.thread_memory, arrays.size_per_thread, arrays.scratch_size()};
    objective<parallel_visitor<V>, table_samples, void> problem{
        pass, {job.training, inputs, outputs}, {job.validation, inputs, outputs}};

    // The observer sees the weights in double, so the caller's array serves to show them.
    auto observe = [&](const epoch_report& report, const lane<V>* weights) {
        if (!observer) return true;
        convert(weights, parameters, parameter_count);
        return observer(report, {parameters, parameter_count});
    };
    fill(arrays.trainer_memory, 0, memory_size<Trainer>(job.layers));  // a method's kept vectors start as zeros
    convert(parameters, arrays.trainer_memory, parameter_count);
    training_state state;
    training_loop loop(trainer, problem, state, arrays.trainer_memory, arrays.workspace + arrays.scratch_size(),
                       observe);
    const training_summary summary = loop.finish(job.rules, arrays.result);
    convert(arrays.result, parameters, parameter_count);
    return summary;
}

training_summary train(const training_job& job, double* parameters, const epoch_observer& observer,
                       thread_pool& threads, void* memory) {
    const auto with = [&](const auto& trainer) {
        return train_with(trainer, job, parameters, observer, threads, memory);
    };
    return std::visit(with, job.trainer);
}

size_t bytes_to_train(std::span<const layer_shape> layers, const any_trainer& trainer, size_t threads) {
    const auto bytes_for = [&]<class Trainer>(const Trainer&) {
        return training_memory<Trainer>{layers, threads, arena{}}.source.used;
    };
    return std::visit(bytes_for, trainer);
}

size_t layer_bytes(layer_shape layer) {
    return block_pass<kernels::vec<double>>::scratch_size({&layer, 1}) * sizeof(double);
}

void run_layer(layer_shape layer, const double* parameters, const double* x, double* y, size_t rows, void* memory) {
    using V = kernels::vec<double>;
    placed_layer<double> placed;
    place_layers({&layer, 1}, activation_of<V>, &placed);
    block_pass<V> block{.layers = &placed, .depth = 1, .values = static_cast<double*>(memory)};

    // A block also takes targets. They go unused here, so the outputs' array stands in for them.
    const table_samples samples{{x, y, rows}, layer.inputs, layer.neurons};
    for (size_t first = 0; first < rows; first += block.capacity) {
        const size_t count = kernels::smaller(block.capacity, rows - first);
        block.take(samples, first, count);
        block.forward(parameters, false);
        double* columns = block.outputs();  // one for each neuron, block.stride apart
        if (layer.function == activation::softmax) {
            for (size_t r = 0; r < count; r += block.lanes) {
                kernels::softmax_columns<V>(columns + r, columns + r, layer.neurons, block.stride);
            }
        }
        for (size_t r = 0; r < count; ++r) {
            double* const row = y + (first + r) * layer.neurons;
            for (size_t n = 0; n < layer.neurons; ++n) row[n] = columns[n * block.stride + r];
        }
    }
}

}  // namespace

const engine_variant NETBAKE_ENGINE_VARIANT{bytes_to_train, train, layer_bytes, run_layer};

}  // namespace netbake::generator
