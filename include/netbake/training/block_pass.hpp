#pragma once

/// Forward and backward passes for a block of samples at once.
///
/// Each input and each neuron has a column with one value for every sample of the block. Vectors run down the columns,
/// so no lane is idle however narrow the layers are. The calls come in this order: `take`, `forward`, `loss`, and then
/// `add_descent` if the gradient is wanted. In all of them, w is the whole network's parameters.

#include <algorithm>
#include <span>
#include <type_traits>
#include <utility>

#include "../kernels/columns/softmax.hpp"
#include "../kernels/columns/transpose.hpp"
#include "huber.hpp"
#include "placed_layer.hpp"
#include "products.hpp"
#include "samples.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// The caller sets `layers`, `depth` and `values`, which points to `scratch_size` numbers aligned for V.
template <class V, class T = lane<V>>
struct block_pass {
    static constexpr size_t lanes = lanes_in<V>;
    /// The most samples in a block. At 16 vectors, a column is at most 1 KiB, so a small layer stays in the first
    /// cache.
    static constexpr size_t capacity = 16 * lanes;
    /// From one column to the next. It is one vector more than needed, or columns would crowd into a few cache sets.
    static constexpr size_t stride = capacity + (lanes == 1 ? 0 : lanes);

    const placed_layer<T>* layers;
    size_t depth;
    const placed_layer<T>& last = layers[depth - 1];
    size_t neurons = last.first_neuron + last.neurons;

    T* values;  ///< each layer's inputs and a column of ones, then the outputs
    T* slopes = values + (last.first_output() + last.neurons) * stride;  ///< a column for each neuron
    T* deltas = slopes + neurons * stride;                               ///< likewise
    T* targets = deltas + neurons * stride;                              ///< a column for each output
    T* ones = values + layers[0].inputs * stride;                        ///< 1 for a sample, 0 for padding
    size_t length = 0;                                                   ///< samples, padded to whole vectors
    huber_loss<T> huber{};  ///< if it has a threshold, it takes the place of squared errors

    static constexpr size_t scratch_size(std::span<const layer_shape> shapes) noexcept {
        const size_t value_columns = shapes.front().inputs + shapes.size() + count_neurons(shapes);
        const size_t slope_and_delta_columns = 2 * count_neurons(shapes);
        const size_t target_columns = shapes.back().neurons;
        return (value_columns + slope_and_delta_columns + target_columns) * stride;
    }

    constexpr T* outputs() const noexcept { return values + last.first_output() * stride; }

    /// Takes `count` samples from `first` on. Padding repeats the first of them, so that it stays finite, and its
    /// zero in `ones` keeps it out of every sum.
    template <sample_source Samples>
    constexpr void take(const Samples& samples, size_t first, size_t count) noexcept {
        length = round_up(count, lanes);
        for (size_t r = 0; r < length; r += lanes) {
            decltype(samples.input(0)) input_rows[lanes];
            decltype(samples.target(0)) target_rows[lanes];
            for (size_t k = 0; k < lanes; ++k) {
                const bool is_padding = r + k >= count;
                const size_t q = first + (is_padding ? 0 : r + k);
                input_rows[k] = samples.input(q);
                target_rows[k] = samples.target(q);
                ones[r + k] = is_padding ? 0 : 1;
            }
            to_columns(input_rows, layers[0].inputs, values + r);
            to_columns(target_rows, last.neurons, targets + r);
        }
        for (size_t l = 1; l < depth; ++l) copy(values + (layers[l].first_output() - 1) * stride, ones, length);
        if (huber.threshold > 0) clamp_targets();
    }

    /// Computes every layer's outputs. A softmax layer stops at its net inputs.
    constexpr void forward(const T* w, bool with_slopes) noexcept {
        for (size_t l = 0; l < depth; ++l) forward_layer(layers[l], w + layers[l].first_parameter, with_slopes);
    }

    /// Completes a softmax, and returns the block's summed squared error, Huber loss or cross-entropy.
    constexpr double loss() noexcept {
        if (huber.threshold > 0) return summed_huber_loss();
        const bool is_softmax = last.function == activation::softmax;
        T* y = outputs();
        V sum{};
        for (size_t r = 0; r < length; r += lanes) {
            const V losses = is_softmax ? cross_entropy(y + r, targets + r) : squared_error(y + r, targets + r);
            sum += losses * load<V>(ones + r);
        }
        return kernels::lane_sum(sum);
    }

    /// Adds the block's share of J^T e to `descent`. For a weight that is delta times input, summed over the samples.
    constexpr void add_descent(const T* w, T* descent) noexcept {
        set_output_deltas();
        if (huber.threshold > 0) weigh_output_deltas();
        backward(w, deltas);
        for (size_t l = 0; l < depth; ++l) {
            const placed_layer<T>& layer = layers[l];
            const T* delta = deltas + layer.first_neuron * stride;
            const T* inputs = values + layer.first_input * stride;
            T* for_weights = descent + layer.first_parameter;
            T* for_biases = for_weights + layer.weight_count();
            add_dots<V>(for_weights, layer.inputs, delta, layer.neurons, inputs, layer.inputs, length, stride);
            if (layer.has_bias) add_dots<V>(for_biases, 0, ones, 1, delta, layer.neurons, length, stride);
        }
    }

    /// A column with the root of each sample's weight in J^T J, and 0 for padding. It may overwrite the deltas.
    constexpr const T* root_weights() const noexcept {
        if (!(huber.threshold > 0)) return ones;
        for (size_t r = 0; r < length; ++r) deltas[r] = ones[r] * square_root(huber.weight(squared_error_of(r)));
        return deltas;
    }

    /// Carries the last layer's deltas back through the others: delta = slope * (W^T next_delta).
    /// `all_deltas` has one column for each neuron of the network.
    constexpr void backward(const T* w, T* all_deltas) const noexcept {
        for (size_t l = depth - 1; l > 0; --l) {
            const placed_layer<T>& layer = layers[l];
            const T* weights = w + layer.first_parameter;
            const size_t inputs = layer.inputs;
            const T* next_deltas = all_deltas + layer.first_neuron * stride;
            const T* slope = slopes + layers[l - 1].first_neuron * stride;
            T* out = all_deltas + layers[l - 1].first_neuron * stride;

            const auto transposed = [=](size_t i, size_t n) NETBAKE_INLINE { return weights[n * inputs + i]; };
            const auto store_delta = [=](size_t i, size_t r, V error) NETBAKE_INLINE {
                store(out + i * stride + r, error * load<V>(slope + i * stride + r));
            };
            combine_columns<V>(inputs, transposed, next_deltas, layer.neurons, length, stride, store_delta);
        }
    }

private:
    constexpr void forward_layer(const placed_layer<T>& layer, const T* weights, bool with_slopes) noexcept {
        const size_t inputs = layer.inputs;
        const T* bias = layer.has_bias ? weights + layer.weight_count() : nullptr;
        const T* in = values + layer.first_input * stride;
        T* out = values + layer.first_output() * stride;

        const auto weight = [=](size_t n, size_t i) NETBAKE_INLINE { return weights[n * inputs + i]; };
        const auto store_net_input = [=](size_t n, size_t r, V sum) NETBAKE_INLINE {
            store(out + n * stride + r, bias != nullptr ? sum + bias[n] : sum);
        };
        combine_columns<V>(layer.neurons, weight, in, inputs, length, stride, store_net_input);

        T* own_slopes = with_slopes ? slopes + layer.first_neuron * stride : nullptr;
        layer.activate(out, own_slopes, length, layer.neurons, stride);
    }

    /// delta = (target - output) * slope. A softmax has a slope of 1, which makes this the cross-entropy's delta.
    constexpr void set_output_deltas() noexcept {
        const T* y = outputs();
        const T* slope = slopes + last.first_neuron * stride;
        T* delta = deltas + last.first_neuron * stride;
        for (size_t n = 0; n < last.neurons; ++n) {
            for (size_t r = 0; r < length; r += lanes) {
                const size_t at = n * stride + r;
                const V error = load<V>(targets + at) - load<V>(y + at);
                store(delta + at, error * load<V>(slope + at) * load<V>(ones + r));
            }
        }
    }

    constexpr void clamp_targets() noexcept {
        for (size_t n = 0; n < last.neurons; ++n) {
            T* column = targets + n * stride;
            for (size_t r = 0; r < length; ++r)
                column[r] = std::clamp(column[r], -huber.target_limit, huber.target_limit);
        }
    }

    constexpr double summed_huber_loss() const noexcept {
        double sum = 0;
        for (size_t r = 0; r < length; ++r) sum += static_cast<double>(ones[r] * huber.loss(squared_error_of(r)));
        return sum;
    }

    constexpr void weigh_output_deltas() noexcept {
        T* delta = deltas + last.first_neuron * stride;
        for (size_t r = 0; r < length; ++r) {
            const T weight = huber.weight(squared_error_of(r));
            for (size_t n = 0; n < last.neurons; ++n) delta[n * stride + r] *= weight;
        }
    }

    /// For the sample in row r.
    constexpr T squared_error_of(size_t r) const noexcept {
        const T* y = outputs();
        T sum = 0;
        for (size_t at = r; at < last.neurons * stride; at += stride)
            sum += (targets[at] - y[at]) * (targets[at] - y[at]);
        return sum;
    }

    /// For one vector of samples.
    NETBAKE_INLINE constexpr V squared_error(const T* y, const T* target) const noexcept {
        V sum{};
        for (size_t k = 0; k < last.neurons * stride; k += stride) {
            const V error = load<V>(target + k) - load<V>(y + k);
            sum += error * error;
        }
        return sum;
    }

    /// For one vector of samples: turns the net inputs s into probabilities p, and returns -sum(target * ln p).
    /// A small p may round to 0, so this uses -ln p = (largest s - s) - ln(largest p).
    constexpr V cross_entropy(T* y, const T* target) const noexcept {
        const size_t end = last.neurons * stride;
        const V largest_net_input = largest_output(y);
        V loss{};
        V target_sum{};
        for (size_t k = 0; k < end; k += stride) {
            loss += load<V>(target + k) * (largest_net_input - load<V>(y + k));
            target_sum += load<V>(target + k);
        }
        kernels::softmax_columns<V>(y, y, last.neurons, stride);
        return loss + target_sum * logarithm(T(1) / largest_output(y));
    }

    NETBAKE_INLINE constexpr V largest_output(const T* y) const noexcept {
        V largest = load<V>(y);
        for (size_t k = 1; k < last.neurons; ++k) largest = kernels::lane_max(largest, load<V>(y + k * stride));
        return largest;
    }

    /// Loads as many values as there are K, as numbers of type T.
    template <class Source, size_t... K>
    NETBAKE_INLINE static auto load_converted(const Source* from, std::index_sequence<K...>) noexcept {
        using piece = kernels::vec<T, sizeof...(K)>;
        if constexpr (std::is_same_v<Source, T>) {
            return load<piece>(from);
        } else {
            return piece{static_cast<T>(from[K])...};
        }
    }

    /// Transposes a vector's worth of rows, of `width` values each, into that many columns.
    template <class Row>
    static constexpr void to_columns(const Row (&rows)[lanes], size_t width, T* columns) noexcept {
        constexpr size_t side = kernels::block_lanes<V>;
        // A row that is an array holds `width` values. The compiler cannot know that, so GCC would warn of loads that
        // pass the end of a narrow one, though they never run.
        constexpr bool may_fill_a_piece = std::is_pointer_v<Row> || sizeof(Row) >= side * sizeof(rows[0][0]);
        if constexpr (lanes > 1 && may_fill_a_piece) {
            if (width >= side) return shuffle_to_columns(rows, width, columns);
        }
        for (size_t i = 0; i < width; ++i) {
            NETBAKE_UNROLL
            for (size_t k = 0; k < lanes; ++k) columns[i * stride + k] = static_cast<T>(rows[k][i]);
        }
    }

    /// The same in registers, by pieces of 16 bytes from each row. The last piece may overlap the one before.
    template <class Row>
    NETBAKE_INLINE static void shuffle_to_columns(const Row (&rows)[lanes], size_t width, T* columns) noexcept {
        constexpr size_t side = kernels::block_lanes<V>;
        for (size_t next = 0; next < width; next += side) {
            const size_t i = smaller(next, width - side);
            const auto piece = [&](size_t k, size_t block) NETBAKE_INLINE {
                return load_converted(&rows[block * side + k][i], std::make_index_sequence<side>{});
            };
            kernels::pieces_to_columns<V, side>(piece, columns + i * stride, stride);
        }
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
