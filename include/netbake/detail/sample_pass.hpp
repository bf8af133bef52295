#pragma once

/// A typed network's forward and backward passes for one sample: `net(x)` and `learn`.
///
/// The letters are the textbook's. A layer has parameters w and inputs x. Its net inputs are s = W x + b, and its
/// outputs a = f(s). A neuron's error is how much its output should rise, and its delta is that error times f'(s).
/// The weight from input i to neuron n is w[n * inputs + i], and the biases follow the weights.
///
/// `looped_layer` and `unrolled_layer` offer the same two calls, where `own` is the layer's `layer_signals`:
///
///   forward(formula, w, x, own)                      sets own.s and own.a
///   backward(formula, w, x, own, rate, input_error)  takes the deltas from own.error, and adds rate * delta * x to w.
///                                                    Unless input_error is null, it first sets that to W^T delta.
///
/// Every statement here is paid for once for each sample in the constant-evaluation budget (see maths.hpp). After a
/// change, check the epochs that docs/library.md promises under "Limits".

#include <bit>
#include <utility>

#include "../activations.hpp"
#include "../kernels/columns/softmax.hpp"
#include "maths.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// A layer's values for one sample. Room is its number of neurons, rounded up to whole vectors.
template <class T, size_t Room>
struct layer_signals {
    T s[Room];
    T a[Room];
    T error[Room];
};

/// A layer of any size, as loops.
template <class V, class T = lane<V>>
struct looped_layer {
    layer_shape shape;

    template <class Formula>
    NETBAKE_INLINE constexpr void forward(Formula formula, const T* w, const T* x, auto& own) const noexcept {
        const T* biases = w + shape.weight_count();
        // Whole vectors are activated, so the padding in the last one must hold numbers.
        store(own.s + round_up(shape.neurons, lanes_in<V>) - lanes_in<V>, V{});
        for (size_t n = 0; n < shape.neurons; ++n) {
            own.s[n] = dot<V>(w + n * shape.inputs, x, shape.inputs) + (shape.has_bias ? biases[n] : 0);
        }
        for (size_t n = 0; n < shape.neurons; n += lanes_in<V>) store(own.a + n, formula.value(load<V>(own.s + n)));
    }

    template <class Formula>
    NETBAKE_INLINE constexpr void backward(Formula formula, T* w, const T* x, const auto& own, T rate,
                                           T* input_error) const noexcept {
        T* biases = w + shape.weight_count();
        if (input_error != nullptr) fill(input_error, 0, shape.inputs);
        for (size_t n = 0; n < shape.neurons; ++n) {
            const T delta = formula.slope(own.s[n], own.a[n]) * own.error[n];
            T* row = w + n * shape.inputs;
            if (input_error != nullptr) add_scaled<V>(input_error, delta, row, shape.inputs);
            add_scaled<V>(row, rate * delta, x, shape.inputs);
            if (shape.has_bias) biases[n] += rate * delta;
        }
    }
};

/// A small layer with every term written out, by folds in which K runs over the weights and N over the neurons.
template <class V, bool HasBias, class Weights, class Neurons>
struct unrolled_layer;

template <class V, bool HasBias, size_t... K, size_t... N>
struct unrolled_layer<V, HasBias, std::index_sequence<K...>, std::index_sequence<N...>> {
    using T = lane<V>;
    static constexpr size_t neurons = sizeof...(N);
    static constexpr size_t inputs = sizeof...(K) / neurons;

    template <size_t Weight>
    static constexpr size_t input_of = Weight % inputs;
    template <size_t Weight>
    static constexpr size_t neuron_of = Weight / inputs;
    template <size_t Neuron>
    static constexpr size_t bias_of = sizeof...(K) + Neuron;

    template <class Formula>
    NETBAKE_INLINE static constexpr void forward(Formula formula, const T* w, const T* x, auto& own) noexcept {
        ((own.s[N] = HasBias ? w[bias_of<N>] : T{}), ...);
        ((own.s[neuron_of<K>] += w[K] * x[input_of<K>]), ...);
        if constexpr (lanes_in<V> > 1) return activate_in_vectors(formula, own.s, own.a);
        ((own.a[N] = formula.value(own.s[N])), ...);
    }

    template <class Formula>
    NETBAKE_INLINE static constexpr void backward(Formula formula, T* w, const T* x, const auto& own, T rate,
                                                  T* input_error) noexcept {
        const T delta[] = {formula.slope(own.s[N], own.a[N]) * own.error[N]...};
        const T step[] = {rate * delta[N]...};
        // The first neuron's terms start the sums, and the others add to them.
        if (input_error != nullptr)
            ((neuron_of<K> == 0 ? input_error[input_of<K>] = w[K] * delta[0]
                                : input_error[input_of<K>] += w[K] * delta[neuron_of<K>]),
             ...);
        ((w[K] += step[neuron_of<K>] * x[input_of<K>]), ...);
        ((HasBias ? w[bias_of<N>] += step[N] : T{}), ...);
    }

private:
    /// A narrow layer uses a narrow vector, though none below the 16 bytes of the narrowest register.
    static constexpr size_t lanes = smaller(lanes_in<V>, larger(std::bit_ceil(neurons), 16 / sizeof(T)));

    template <class Formula>
    NETBAKE_INLINE static void activate_in_vectors(Formula formula, const T* s, T* a) noexcept {
        NETBAKE_UNROLL
        for (size_t first = 0; first < neurons; first += lanes) {
            store(a + first, formula.value(gather(s, first, std::make_index_sequence<lanes>{})));
        }
    }

    /// Builds the vector in registers, because loading it from single stores would stall. Spare lanes repeat the first.
    template <size_t... Lane>
    NETBAKE_INLINE static auto gather(const T* s, size_t first, std::index_sequence<Lane...>) noexcept {
        return kernels::vec<T, lanes>{s[first + Lane < neurons ? first + Lane : first]...};
    }
};

/// Clang refuses folds of more than 256 terms, and far larger ones would only fill the instruction cache.
inline constexpr size_t most_unrolled_weights = 200;

template <class V, class Network, size_t L>
constexpr auto arithmetic_of_layer() noexcept {
    constexpr layer_shape shape = Network::layers[L];
    if constexpr (shape.weight_count() <= most_unrolled_weights) {
        using weights = std::make_index_sequence<shape.weight_count()>;
        using neurons = std::make_index_sequence<shape.neurons>;
        return unrolled_layer<V, shape.has_bias, weights, neurons>{};
    } else {
        return looped_layer<V>{shape};
    }
}

// For loops over the outputs. A few outputs become straight-line code, and many do not swell it.
#define NETBAKE_UNROLL_OUTPUTS _Pragma("GCC unroll 16")

/// Sets error = target - output, and returns its squared length. A softmax is applied to the output first; its
/// formula has a slope of 1, which makes that error the delta of the cross-entropy.
template <class T>
NETBAKE_INLINE constexpr T output_error(layer_shape last, T* output, const T* target, T* error) noexcept {
    if (last.function == activation::softmax) kernels::softmax_columns<T>(output, output, last.neurons, 1);
    T squares = 0;
    NETBAKE_UNROLL_OUTPUTS
    for (size_t k = 0; k < last.neurons; ++k) {
        error[k] = target[k] - output[k];
        squares += error[k] * error[k];
    }
    return squares;
}

/// The passes of a typed network from layer L on, where w points to that layer's parameters. Each layer calls the
/// next, so its values are locals of its own call and are still there on the way back.
template <class V, class Network, size_t L = 0>
struct typed_pass {
    using T = lane<V>;
    static constexpr size_t parameter_count = Network::parameter_count;

    NETBAKE_INLINE static constexpr void forward(const T* w, const T* x, T* y) noexcept {
        signals own;
        layer.forward(function, w, x, own);
        if constexpr (!is_last) {
            next::forward(w + own_parameters, own.a, y);
        } else if constexpr (shape.function == activation::softmax) {
            kernels::softmax_columns<T>(own.a, y, shape.neurons, 1);
        } else {
            NETBAKE_UNROLL_OUTPUTS
            for (size_t n = 0; n < shape.neurons; ++n) y[n] = own.a[n];
        }
    }

    /// One online step. Returns the sample's squared error before it. A hidden layer gets its errors from the next.
    NETBAKE_INLINE static constexpr T learn(T* w, const T* x, const T* target, T rate,
                                            T* input_error = nullptr) noexcept
        requires(L + 1 < Network::layers.size())
    {
        signals own;
        layer.forward(function, w, x, own);
        const T squares = next::learn(w + own_parameters, own.a, target, rate, own.error);
        layer.backward(function, w, x, own, rate, input_error);
        return squares;
    }

    /// The last layer gets them from the targets.
    NETBAKE_INLINE static constexpr T learn(T* w, const T* x, const T* target, T rate,
                                            T* input_error = nullptr) noexcept
        requires(L + 1 == Network::layers.size())
    {
        signals own;
        layer.forward(function, w, x, own);
        const T squares = output_error(shape, own.a, target, own.error);
        layer.backward(function, w, x, own, rate, input_error);
        return squares;
    }

private:
    using next = typed_pass<V, Network, L + 1>;
    static constexpr layer_shape shape = Network::layers[L];
    static constexpr bool is_last = L + 1 == Network::layers.size();
    static constexpr size_t own_parameters = shape.parameter_count();
    using signals = layer_signals<T, round_up(shape.neurons, lanes_in<V>)>;
    static constexpr auto layer = arithmetic_of_layer<V, Network, L>();
    static constexpr formula<T, shape.function> function{};
};

#undef NETBAKE_UNROLL_OUTPUTS

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
