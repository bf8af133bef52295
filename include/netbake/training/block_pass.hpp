#pragma once

#include <span>

#include "../activations.hpp"
#include "../kernels/columns/softmax.hpp"
#include "../kernels/columns/transpose.hpp"
#include "products.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Replaces the net inputs in some columns by their activations, and stores the slopes if asked.
template <class T>
using column_activation = void (*)(T* values, T* slopes, size_t length, size_t columns, size_t stride) noexcept;

template <class V, class Formula, class T = lane<V>>
constexpr void activate_column(T* values, T* slopes, size_t length, size_t columns, size_t stride) noexcept {
    for (size_t start = 0; columns-- > 0; start += stride) {
        for (size_t r = start; r < start + length; r += lanes_in<V>) {
            const V s = load<V>(values + r), a = Formula{}.value(s);
            store(values + r, a);
            if (slopes != nullptr) store(slopes + r, Formula{}.slope(s, a));
        }
    }
}

/// Where a layer's numbers are: among the parameters, and as columns of a block.
template <class T>
struct placed_layer : layer_shape {
    column_activation<T> activate = nullptr;
    size_t parameters = 0;  ///< offset of its first weight
    size_t neuron = 0;      ///< how many neurons the earlier layers have
    size_t input = 0;       ///< first column of its inputs, which a column of ones follows

    constexpr size_t output() const noexcept { return input + inputs + 1; }
    constexpr size_t factors() const noexcept { return inputs + (has_bias ? 1 : 0); }
};

/// `activation_of(kind)` gives the column_activation, so that a typed network compiles only the formulas it uses.
template <class T, class ActivationOf>
constexpr void place_layers(std::span<const layer_shape> shapes, ActivationOf activation_of,
                            placed_layer<T>* placed) noexcept {
    placed_layer<T> next{};
    for (const layer_shape shape : shapes) {
        *placed++ = {shape, activation_of(shape.function), next.parameters, next.neuron, next.input};
        next.parameters += shape.parameter_count();
        next.neuron += shape.neurons;
        next.input += shape.inputs + 1;
    }
}

constexpr size_t count_neurons(std::span<const layer_shape> layers) noexcept {
    size_t count = 0;
    for (const layer_shape layer : layers) count += layer.neurons;
    return count;
}

/// Forward and backward passes for a block of samples, with each vector across samples.
template <class V, class T = lane<V>>
struct block_pass {
    static constexpr size_t lanes = lanes_in<V>, capacity = 16 * lanes;
    /// One vector more than the capacity, or columns would crowd into a few sets of the cache.
    static constexpr size_t stride = capacity + (lanes == 1 ? 0 : lanes);

    const placed_layer<T>* layers;
    size_t depth;
    const placed_layer<T>& last = layers[depth - 1];
    size_t neurons = last.neuron + last.neurons;

    T* values;                                                     ///< the inputs, then each layer's outputs
    T* slopes = values + (last.output() + last.neurons) * stride;  ///< a column for each neuron
    T* deltas = slopes + neurons * stride;                         ///< likewise
    T* targets = deltas + neurons * stride;                        ///< a column for each output
    T* ones = values + layers[0].inputs * stride;                  ///< 1 for a sample, 0 for padding
    size_t length = 0;                                             ///< samples, padded to whole vectors

    static constexpr size_t scratch_size(std::span<const layer_shape> shapes) noexcept {
        return (shapes.front().inputs + shapes.size() + 3 * count_neurons(shapes) + shapes.back().neurons) * stride;
    }

    constexpr T* outputs() const noexcept { return values + last.output() * stride; }

    /// Takes samples `first` to `first + count`. Padding repeats the first of them, and is weighted by zero.
    template <class Samples>
    constexpr void take(const Samples& samples, size_t first, size_t count) noexcept {
        length = kernels::round_up(count, lanes);
        for (size_t r = 0; r < length; r += lanes) {
            decltype(samples.input(0)) inputs[lanes];
            decltype(samples.target(0)) wanted[lanes];
            for (size_t k = 0; k < lanes; ++k) {
                const size_t q = first + (r + k < count ? r + k : 0);
                inputs[k] = samples.input(q), wanted[k] = samples.target(q), ones[r + k] = r + k < count ? 1 : 0;
            }
            to_columns(inputs, layers[0].inputs, values + r);
            to_columns(wanted, last.neurons, targets + r);
        }
        for (size_t l = 1; l < depth; ++l) copy(values + (layers[l].output() - 1) * stride, ones, length);
    }

    /// A softmax layer stops at its net inputs.
    constexpr void forward_layer(const placed_layer<T>& layer, const T* weights, const T* bias,
                                 bool with_slopes) noexcept {
        T* out = values + layer.output() * stride;
        combine_columns<V>(
            layer.neurons,
            [weights, inputs = layer.inputs](size_t n, size_t i) NETBAKE_INLINE { return weights[n * inputs + i]; },
            values + layer.input * stride, layer.inputs, length, stride,
            [=](size_t n, size_t r, V sum)
                NETBAKE_INLINE { store(out + n * stride + r, bias != nullptr ? sum + bias[n] : sum); });
        layer.activate(out, with_slopes ? slopes + layer.neuron * stride : nullptr, length, layer.neurons, stride);
    }

    constexpr void forward(const T* w, bool with_slopes) noexcept {
        for (const placed_layer<T>* layer = layers; layer != layers + depth; ++layer) {
            const T* weights = w + layer->parameters;
            forward_layer(*layer, weights, layer->has_bias ? weights + layer->weight_count() : nullptr, with_slopes);
        }
    }

    /// After `forward`: completes the outputs, and returns the summed squared error or cross-entropy.
    constexpr double loss() noexcept {
        T* y = outputs();
        V sum{};
        for (size_t r = 0; r < length; r += lanes) {
            V loss{};
            if (last.function == activation::softmax) {
                loss = cross_entropy(y + r, targets + r);
            } else {
                for (size_t k = r; k < last.neurons * stride; k += stride) {
                    const V error = load<V>(targets + k) - load<V>(y + k);
                    loss += error * error;
                }
            }
            sum += loss * load<V>(ones + r);
        }
        return kernels::lane_sum(sum);
    }

    /// Carries the last layer's deltas back through the others. `columns` has one column for each neuron.
    constexpr void backward(const T* w, T* columns) const noexcept {
        for (const placed_layer<T>* layer = &last; layer != layers; --layer) {
            const T* weights = w + layer->parameters;
            const T* slope = slopes + layer[-1].neuron * stride;
            T* out = columns + layer[-1].neuron * stride;
            combine_columns<V>(
                layer->inputs,
                [weights, inputs = layer->inputs](size_t i, size_t n)
                    NETBAKE_INLINE { return weights[n * inputs + i]; },
                columns + layer->neuron * stride, layer->neurons, length, stride,
                [=](size_t i, size_t r, V sum)
                    NETBAKE_INLINE { store(out + i * stride + r, sum * load<V>(slope + i * stride + r)); });
        }
    }

    /// After `loss`: adds the block's share of J^T e.
    constexpr void add_descent(const T* w, T* descent) noexcept {
        const size_t top = last.neuron * stride;
        const T* y = outputs();
        for (size_t n = 0; n < last.neurons; ++n) {
            for (size_t r = 0, k = n * stride; r < length; r += lanes, k += lanes) {
                store(deltas + top + k,
                      (load<V>(targets + k) - load<V>(y + k)) * load<V>(slopes + top + k) * load<V>(ones + r));
            }
        }
        backward(w, deltas);
        for (const placed_layer<T>* layer = layers; layer != layers + depth; ++layer) {
            const T* delta = deltas + layer->neuron * stride;
            T* out = descent + layer->parameters;
            add_dots<V>(out, layer->inputs, delta, layer->neurons, values + layer->input * stride, layer->inputs,
                        length, stride);
            if (layer->has_bias)
                add_dots<V>(out + layer->weight_count(), 1, delta, layer->neurons, ones, 1, length, stride);
        }
    }

    /// Turns net inputs into probabilities. The loss is taken from the net inputs, so that it never meets ln 0.
    constexpr V cross_entropy(T* y, const T* target) const noexcept {
        V peak = load<V>(y), loss{}, mass{}, likeliest{};
        for (size_t k = 0; k < last.neurons * stride; k += stride) peak = kernels::lane_max(peak, load<V>(y + k));
        for (size_t k = 0; k < last.neurons * stride; k += stride) {
            loss += load<V>(target + k) * (peak - load<V>(y + k)), mass += load<V>(target + k);
        }
        kernels::softmax_columns<V>(y, y, last.neurons, stride);
        for (size_t k = 0; k < last.neurons * stride; k += stride)
            likeliest = kernels::lane_max(likeliest, load<V>(y + k));
        return loss + mass * logarithm(T(1) / likeliest);
    }

    template <class Source, size_t... K>
    NETBAKE_INLINE static auto load_converted(const Source* from, std::index_sequence<K...>) noexcept {
        using block = kernels::vec<T, sizeof...(K)>;
        if constexpr (std::is_same_v<Source, T>) {
            return load<block>(from);
        } else {
            return block{static_cast<T>(from[K])...};
        }
    }

    /// Writes `width` values of each row into as many columns.
    template <class Row>
    static constexpr void to_columns(const Row (&rows)[lanes], size_t width, T* columns) noexcept {
        size_t i = 0;
        if constexpr (constexpr size_t side = kernels::block_lanes<V>; side > 1) {
            for (; width >= side && i < width; i += side) {
                i = kernels::smaller(i, width - side);
                const auto piece = [&](size_t k, size_t block) NETBAKE_INLINE {
                    return load_converted(&rows[block * side + k][i], std::make_index_sequence<side>{});
                };
                kernels::pieces_to_columns<V, side>(piece, columns + i * stride, stride);
            }
        }
        for (; i < width; ++i) {
            NETBAKE_UNROLL
            for (size_t k = 0; k < lanes; ++k) columns[i * stride + k] = static_cast<T>(rows[k][i]);
        }
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
