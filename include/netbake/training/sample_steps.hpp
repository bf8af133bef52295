#pragma once

/// Online steps at run time, for a network of any shape, on a copy of the weights that suits one sample at a time.
///
/// Weights are stored in lines that are padded with zeros to whole vectors. The first layer has a line for each input,
/// so that its vectors run across its neurons and the caller's inputs need no padding. Every later layer has a line for
/// each neuron, so that errors flow back without a sum across lanes.

#include <span>

#include "../detail/sample_pass.hpp"
#include "placed_layer.hpp"
#include "products.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

template <class V, class T = lane<V>>
class sample_steps {
public:
    static constexpr size_t scratch_size(std::span<const layer_shape> shapes) noexcept {
        size_t size = 0;
        for (size_t l = 0; l < shapes.size(); ++l) size += size_of(shapes[l], l == 0);
        return size;
    }

    /// Copies the parameters into `scratch`, which has `scratch_size` numbers.
    sample_steps(const placed_layer<T>* layers, size_t depth, const T* parameters, T* scratch) noexcept
        : layers_(layers), depth_(depth), scratch_(scratch) {
        for_each_layer([](const layer_copy& own) {
            fill(own.weights, 0, static_cast<size_t>(own.end() - own.weights));
            fill(own.is_neuron, 1, own.layer->neurons);
        });
        for_each_parameter([&](T& copied, size_t k) { copied = parameters[k]; });
    }

    /// Copies the parameters back.
    void save(T* parameters) const noexcept {
        for_each_parameter([&](T copied, size_t k) { parameters[k] = copied; });
    }

    /// Takes one step, and returns the sample's squared error before it.
    NETBAKE_INLINE T learn(const T* x, const T* target, T rate) const noexcept {
        const layer_copy first(layers_[0], true, scratch_);
        forward_first(first, x);
        layer_copy current = first;
        for (size_t l = 1; l < depth_; ++l) {
            const T* inputs = current.values;
            current = layer_copy(layers_[l], false, current.end());
            forward_later(current, inputs);
        }

        const T squares = set_output_deltas(current, target);
        for (size_t l = depth_ - 1; l > 0; --l) {
            const bool is_first = l - 1 == 0;
            const layer_copy before(layers_[l - 1], is_first, current.weights - size_of(layers_[l - 1], is_first));
            step_later(current, before, rate);
            current = before;
        }
        step_first(first, x, rate);
        return squares;
    }

private:
    static constexpr size_t lanes = lanes_in<V>;
    /// The vectors of a line that are worked on together. Each needs two registers, of at least 16.
    static constexpr size_t tile_vectors = 4;

    static constexpr size_t padded(size_t count) noexcept { return round_up(count, lanes); }

    static constexpr size_t weight_room(const layer_shape& layer, bool is_first) noexcept {
        return is_first ? layer.inputs * padded(layer.neurons) : layer.neurons * padded(layer.inputs);
    }

    /// One layer's share of the scratch: its weights, and then lists with a number for each neuron.
    struct layer_copy {
        static constexpr size_t lists = 5;

        const placed_layer<T>* layer;
        size_t width;  ///< the padded length of each list
        T* weights;
        T* bias;
        T* values = bias + width;
        T* slopes = values + width;
        T* deltas = slopes + width;
        T* is_neuron = deltas + width;  ///< 1 for a neuron and 0 for padding, whose weights must stay zero

        NETBAKE_INLINE layer_copy(const placed_layer<T>& of, bool is_first, T* start) noexcept
            : layer(&of), width(padded(of.neurons)), weights(start), bias(start + weight_room(of, is_first)) {}

        T* end() const noexcept { return is_neuron + width; }
    };

    static constexpr size_t size_of(const layer_shape& layer, bool is_first) noexcept {
        return weight_room(layer, is_first) + layer_copy::lists * padded(layer.neurons);
    }

    template <class F>
    void for_each_layer(F f) const noexcept {
        T* start = scratch_;
        for (size_t l = 0; l < depth_; ++l) {
            const layer_copy own(layers_[l], l == 0, start);
            f(own);
            start = own.end();
        }
    }

    /// Calls f(the copy of a parameter, its index among the network's).
    template <class F>
    void for_each_parameter(F f) const noexcept {
        for_each_layer([&](const layer_copy& own) {
            const placed_layer<T>& layer = *own.layer;
            const bool is_first = own.layer == layers_;
            const size_t neuron_stride = is_first ? 1 : padded(layer.inputs);
            const size_t input_stride = is_first ? own.width : 1;
            for (size_t n = 0; n < layer.neurons; ++n) {
                const size_t row = layer.first_parameter + n * layer.inputs;
                for (size_t i = 0; i < layer.inputs; ++i) f(own.weights[n * neuron_stride + i * input_stride], row + i);
                if (layer.has_bias) f(own.bias[n], layer.first_parameter + layer.weight_count() + n);
            }
        });
    }

    /// Such a layer's outputs are its net inputs, and its `slopes` are never set. A softmax is applied with the error.
    NETBAKE_INLINE static bool is_linear(const layer_copy& own) noexcept {
        return own.layer->function == activation::purelin || own.layer->function == activation::softmax;
    }

    NETBAKE_INLINE static void activate(const layer_copy& own) noexcept {
        if (!is_linear(own)) own.layer->activate(own.values, own.slopes, own.width, 1, 0);
    }

    NETBAKE_INLINE static void forward_first(const layer_copy& own, const T* x) noexcept {
        const size_t inputs = own.layer->inputs;
        cover<tile_vectors>(own.width / lanes, [&]<size_t Vectors>(size_constant<Vectors>, size_t tile) NETBAKE_INLINE {
            const size_t first = tile * lanes;
            const auto add_input = [&](auto& sums, size_t i) NETBAKE_INLINE {
                const auto input = [&](size_t) NETBAKE_INLINE { return x[i]; };
                kernels::add_column(sums, input, own.weights + i * own.width + first);
            };
            // Even and odd inputs have sums of their own, so that an addition need not wait for the one before.
            V even[1][Vectors]{};
            V odd[1][Vectors]{};
            NETBAKE_UNROLL
            for (size_t v = 0; v < Vectors; ++v) odd[0][v] = load<V>(own.bias + first + v * lanes);
            for (size_t i = 1; i < inputs; i += 2) {
                add_input(even, i - 1);
                add_input(odd, i);
            }
            if (inputs % 2 != 0) add_input(even, inputs - 1);
            NETBAKE_UNROLL
            for (size_t v = 0; v < Vectors; ++v) store(own.values + first + v * lanes, even[0][v] + odd[0][v]);
        });
        activate(own);
    }

    NETBAKE_INLINE static void forward_later(const layer_copy& own, const T* inputs) noexcept {
        if (own.layer->neurons == 1) {
            set_single_net_input(own, inputs);
        } else {
            set_net_inputs(own, inputs);
        }
        activate(own);
    }

    /// A single output is the usual case, and needs only one sum across lanes. Every lane gets the result.
    NETBAKE_INLINE static void set_single_net_input(const layer_copy& own, const T* inputs) noexcept {
        const size_t line = padded(own.layer->inputs);
        V sum = load<V>(own.weights) * load<V>(inputs) + load<V>(own.bias);
        for (size_t i = lanes; i < line; i += lanes) sum += load<V>(own.weights + i) * load<V>(inputs + i);
        store(own.values, kernels::lane_sum(sum) - V{});
    }

    /// Takes as many neurons at once as a vector has lanes, so that their totals make one vector.
    NETBAKE_INLINE static void set_net_inputs(const layer_copy& own, const T* inputs) noexcept {
        const size_t line = padded(own.layer->inputs);
        const size_t neurons = own.layer->neurons;
        for (size_t top = 0; top < neurons; top += lanes) {
            V sums[lanes]{};
            for (size_t i = 0; i < line; i += lanes) {
                NETBAKE_UNROLL
                for (size_t k = 0; k < lanes; ++k) {
                    if (top + k < neurons) sums[k] += load<V>(own.weights + (top + k) * line + i) * load<V>(inputs + i);
                }
            }
            store(own.values + top, lane_totals(sums, 0) + load<V>(own.bias + top));
        }
    }

    /// Returns the squared error.
    NETBAKE_INLINE static T set_output_deltas(const layer_copy& own, const T* target) noexcept {
        const T squares = output_error(*own.layer, own.values, target, own.deltas);
        if (is_linear(own)) return squares;
        for (size_t n = 0; n < own.layer->neurons; ++n) own.deltas[n] *= own.slopes[n];
        return squares;
    }

    /// Sets the deltas of the layer before from this layer's weights, and steps those in the same pass over them.
    NETBAKE_INLINE static void step_later(const layer_copy& own, const layer_copy& before, T rate) noexcept {
        const size_t neurons = own.layer->neurons;
        const size_t line = before.width;
        const bool has_slopes = before.layer->function != activation::purelin;
        cover<tile_vectors>(line / lanes, [&]<size_t Vectors>(size_constant<Vectors>, size_t tile) NETBAKE_INLINE {
            const size_t first = tile * lanes;
            V inputs_times_rate[Vectors];
            NETBAKE_UNROLL
            for (size_t v = 0; v < Vectors; ++v) {
                const size_t at = first + v * lanes;
                inputs_times_rate[v] = load<V>(before.values + at) * (load<V>(before.is_neuron + at) * rate);
            }
            V errors[Vectors]{};
            for (size_t n = 0; n < neurons; ++n) {
                const T delta = own.deltas[n];
                T* w = own.weights + n * line + first;
                NETBAKE_UNROLL
                for (size_t v = 0; v < Vectors; ++v) {
                    const V weights = load<V>(w + v * lanes);
                    errors[v] += weights * delta;
                    store(w + v * lanes, weights + inputs_times_rate[v] * delta);
                }
            }
            NETBAKE_UNROLL
            for (size_t v = 0; v < Vectors; ++v) {
                const size_t at = first + v * lanes;
                store(before.deltas + at, has_slopes ? errors[v] * load<V>(before.slopes + at) : errors[v]);
            }
        });
        step_biases(own, rate);
    }

    NETBAKE_INLINE static void step_first(const layer_copy& own, const T* x, T rate) noexcept {
        const size_t inputs = own.layer->inputs;
        cover<tile_vectors>(own.width / lanes, [&]<size_t Vectors>(size_constant<Vectors>, size_t tile) NETBAKE_INLINE {
            const size_t first = tile * lanes;
            V deltas[Vectors];
            NETBAKE_UNROLL
            for (size_t v = 0; v < Vectors; ++v) deltas[v] = load<V>(own.deltas + first + v * lanes);
            for (size_t i = 0; i < inputs; ++i) {
                const T input_times_rate = rate * x[i];
                T* w = own.weights + i * own.width + first;
                NETBAKE_UNROLL
                for (size_t v = 0; v < Vectors; ++v) {
                    store(w + v * lanes, load<V>(w + v * lanes) + deltas[v] * input_times_rate);
                }
            }
        });
        step_biases(own, rate);
    }

    NETBAKE_INLINE static void step_biases(const layer_copy& own, T rate) noexcept {
        if (!own.layer->has_bias) return;
        // A single output's delta was just stored by itself, and loading it as part of a vector would stall.
        const bool is_single = own.layer->neurons == 1;
        for (size_t n = 0; n < own.width; n += lanes) {
            const V deltas = is_single ? load<V>(own.is_neuron) * own.deltas[0] : load<V>(own.deltas + n);
            store(own.bias + n, load<V>(own.bias + n) + deltas * rate);
        }
    }

    const placed_layer<T>* layers_;
    size_t depth_;
    T* scratch_;
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
