#pragma once

/// Online steps at run time, on a copy of the weights that is laid out for one sample at a time.
///
/// The first layer has a padded line of weights for each input, so that its vectors run across its neurons. Every
/// later layer has a line for each neuron, so that errors flow back without a sum across lanes. Biases follow the
/// lines.

#include "../detail/sample_pass.hpp"
#include "block_pass.hpp"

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

    sample_steps(const placed_layer<T>* layers, size_t depth, const T* parameters, T* scratch) noexcept
        : layers_(layers), depth_(depth), scratch_(scratch) {
        for (size_t l = 0; l < depth; scratch += size_of(layers[l], l == 0), ++l)
            fill(scratch, 0, size_of(layers[l], l == 0));
        for_each_parameter([&](T& own, size_t k) { own = parameters[k]; });
    }

    void save(T* parameters) const noexcept {
        for_each_parameter([&](T own, size_t k) { parameters[k] = own; });
    }

    /// Returns the sample's squared error before the step.
    NETBAKE_INLINE T learn(const T* x, const T* target, T rate) const noexcept {
        const parts first(layers_[0], true, scratch_);
        weigh_inputs(first, x);
        parts top = first;
        for (size_t l = 1; l < depth_; ++l) {
            const T* in = top.values;
            top = parts(layers_[l], false, top.end());
            weigh_values(top, in);
        }
        const T squares = set_output_deltas(top, target);
        for (size_t l = depth_ - 1; l > 0; --l) {
            const parts below(layers_[l - 1], l == 1, top.weights - size_of(layers_[l - 1], l == 1));
            step_and_carry_back(top, below, rate);
            top = below;
        }
        step_first(first, x, rate);
        return squares;
    }

private:
    static constexpr size_t lanes = lanes_in<V>;

    static constexpr size_t padded(size_t count) noexcept { return kernels::round_up(count, lanes); }
    static constexpr size_t weight_room(const layer_shape& layer, bool is_first) noexcept {
        return is_first ? layer.inputs * padded(layer.neurons) : layer.neurons * padded(layer.inputs);
    }
    static constexpr size_t size_of(const layer_shape& layer, bool is_first) noexcept {
        return weight_room(layer, is_first) + 5 * padded(layer.neurons);
    }

    /// One layer's share of the scratch. `present` is 1 for a neuron and 0 for padding, whose weights so stay zero.
    struct parts {
        const placed_layer<T>* layer;
        size_t width;
        T *weights, *bias, *values, *slopes, *deltas, *present;

        NETBAKE_INLINE parts(const placed_layer<T>& of, bool is_first, T* start) noexcept
            : layer(&of),
              width(padded(of.neurons)),
              weights(start),
              bias(start + weight_room(of, is_first)),
              values(bias + width),
              slopes(values + width),
              deltas(slopes + width),
              present(deltas + width) {}

        T* end() const noexcept { return present + width; }
    };

    template <class F>
    void for_each_parameter(F f) const noexcept {
        T* start = scratch_;
        for (size_t l = 0; l < depth_; ++l) {
            const placed_layer<T>& layer = layers_[l];
            const parts own(layer, l == 0, start);
            const size_t neuron_step = l == 0 ? 1 : padded(layer.inputs), input_step = l == 0 ? own.width : 1;
            for (size_t n = 0; n < layer.neurons; ++n) {
                for (size_t i = 0; i < layer.inputs; ++i)
                    f(own.weights[n * neuron_step + i * input_step], layer.parameters + n * layer.inputs + i);
                if (layer.has_bias) f(own.bias[n], layer.parameters + layer.weight_count() + n);
                own.present[n] = 1;
            }
            start = own.end();
        }
    }

    NETBAKE_INLINE static void activate(const parts& own) noexcept {
        if (own.layer->function == activation::purelin || own.layer->function == activation::softmax) return;
        own.layer->activate(own.values, own.slopes, own.width, 1, 0);
    }

    NETBAKE_INLINE static void weigh_inputs(const parts& own, const T* x) noexcept {
        const size_t inputs = own.layer->inputs;
        cover<4>(own.width / lanes, [&]<size_t Vectors>(kernels::size_constant<Vectors>, size_t c) NETBAKE_INLINE {
            V even[1][Vectors]{}, odd[1][Vectors]{};
            const T* w = own.weights + c * lanes;
            const auto add = [&](auto& sums, size_t i) NETBAKE_INLINE {
                kernels::add_column(sums, [&](size_t) NETBAKE_INLINE { return x[i]; }, w + i * own.width);
            };
            NETBAKE_UNROLL
            for (size_t v = 0; v < Vectors; ++v) odd[0][v] = load<V>(own.bias + (c + v) * lanes);
            for (size_t i = 1; i < inputs; i += 2) add(even, i - 1), add(odd, i);
            if (inputs % 2 != 0) add(even, inputs - 1);
            NETBAKE_UNROLL
            for (size_t v = 0; v < Vectors; ++v) store(own.values + (c + v) * lanes, even[0][v] + odd[0][v]);
        });
        activate(own);
    }

    NETBAKE_INLINE static void weigh_values(const parts& own, const T* in) noexcept {
        const size_t line = padded(own.layer->inputs), neurons = own.layer->neurons;
        if (neurons == 1) {
            V sum = load<V>(own.weights) * load<V>(in) + load<V>(own.bias);
            for (size_t i = lanes; i < line; i += lanes) sum += load<V>(own.weights + i) * load<V>(in + i);
            store(own.values, kernels::lane_sum(sum) - V{});
        }
        for (size_t top = 0; neurons > 1 && top < neurons; top += lanes) {
            V sums[lanes]{};
            for (size_t i = 0; i < line; i += lanes) {
                NETBAKE_UNROLL
                for (size_t k = 0; k < lanes; ++k) {
                    if (top + k < neurons) sums[k] += load<V>(own.weights + (top + k) * line + i) * load<V>(in + i);
                }
            }
            store(own.values + top, lane_totals(sums, 0) + load<V>(own.bias + top));
        }
        activate(own);
    }

    NETBAKE_INLINE static T set_output_deltas(const parts& own, const T* target) noexcept {
        const T squares = output_error(*own.layer, own.values, target, own.deltas);
        if (own.layer->function == activation::purelin || own.layer->function == activation::softmax) return squares;
        for (size_t n = 0; n < own.layer->neurons; ++n) own.deltas[n] *= own.slopes[n];
        return squares;
    }

    NETBAKE_INLINE static void step_and_carry_back(const parts& own, const parts& below, T rate) noexcept {
        const size_t neurons = own.layer->neurons;
        const bool is_linear = below.layer->function == activation::purelin;
        cover<4>(below.width / lanes, [&]<size_t Vectors>(kernels::size_constant<Vectors>, size_t c) NETBAKE_INLINE {
            V errors[Vectors]{}, steps[Vectors];
            NETBAKE_UNROLL
            for (size_t v = 0; v < Vectors; ++v)
                steps[v] = load<V>(below.values + (c + v) * lanes) * (load<V>(below.present + (c + v) * lanes) * rate);
            for (size_t n = 0; n < neurons; ++n) {
                const T delta = own.deltas[n];
                T* w = own.weights + n * below.width + c * lanes;
                NETBAKE_UNROLL
                for (size_t v = 0; v < Vectors; ++v, w += lanes) {
                    errors[v] += load<V>(w) * delta;
                    store(w, load<V>(w) + steps[v] * delta);
                }
            }
            NETBAKE_UNROLL
            for (size_t v = 0; v < Vectors; ++v) {
                const size_t at = (c + v) * lanes;
                store(below.deltas + at, is_linear ? errors[v] : errors[v] * load<V>(below.slopes + at));
            }
        });
        step_biases(own, rate);
    }

    /// The last layer's deltas were stored one by one, and a vector that loaded them would stall.
    NETBAKE_INLINE static void step_biases(const parts& own, T rate) noexcept {
        for (size_t n = 0; own.layer->has_bias && n < own.width; n += lanes) {
            const V deltas = own.layer->neurons == 1 ? load<V>(own.present) * own.deltas[0] : load<V>(own.deltas + n);
            store(own.bias + n, load<V>(own.bias + n) + deltas * rate);
        }
    }

    NETBAKE_INLINE static void step_first(const parts& own, const T* x, T rate) noexcept {
        const size_t inputs = own.layer->inputs;
        cover<4>(own.width / lanes, [&]<size_t Vectors>(kernels::size_constant<Vectors>, size_t c) NETBAKE_INLINE {
            V deltas[Vectors];
            NETBAKE_UNROLL
            for (size_t v = 0; v < Vectors; ++v) deltas[v] = load<V>(own.deltas + (c + v) * lanes);
            for (size_t i = 0; i < inputs; ++i) {
                const T step = rate * x[i];
                T* w = own.weights + i * own.width + c * lanes;
                NETBAKE_UNROLL
                for (size_t v = 0; v < Vectors; ++v, w += lanes) store(w, load<V>(w) + deltas[v] * step);
            }
        });
        step_biases(own, rate);
    }

    const placed_layer<T>* layers_;
    size_t depth_;
    T* scratch_;
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
