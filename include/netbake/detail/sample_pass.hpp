#pragma once

/// Forward and backward passes for one sample, on parameters in their flat order.
///
/// These take pointers because every span subscript spends several steps of the compiler's constant-evaluation
/// budget, which compile-time training needs.

#include <utility>

#include "../activations.hpp"
#include "../kernels/columns/softmax.hpp"
#include "maths.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// The lanes for a layer's neurons: no more than they need, so that a narrow layer uses a narrow vector.
template <class V>
constexpr size_t neuron_lanes(size_t neurons) noexcept {
    return kernels::smaller(lanes_in<V>, kernels::larger(std::bit_ceil(neurons), 16 / sizeof(lane<V>)));
}

/// The arithmetic of a layer of any size, as loops. The weight from input i to neuron n is w[n * inputs + i].
template <class V, class T = lane<V>>
struct looped_layer {
    layer_shape shape;

    template <class Formula>
    NETBAKE_INLINE constexpr void forward(Formula formula, const T* w, const T* x, T* s, T* a) const noexcept {
        for (size_t n = 0; n < shape.neurons; ++n) {
            s[n] = dot<V>(w + n * shape.inputs, x, shape.inputs) + (shape.has_bias ? w[shape.weight_count() + n] : 0);
        }
        for (size_t n = 0; n < shape.neurons; n += lanes_in<V>) store(a + n, formula.value(load<V>(s + n)));
    }

    /// Turns the error of each output into its delta, carries that back to the inputs if asked, and takes the step.
    template <class Formula>
    NETBAKE_INLINE constexpr void backward(Formula formula, T* w, const T* x, const T* s, const T* a, const T* error,
                                           T rate, T* input_error) const noexcept {
        if (input_error != nullptr) fill(input_error, 0, shape.inputs);
        for (size_t n = 0; n < shape.neurons; ++n) {
            const T delta = formula.slope(s[n], a[n]) * error[n];
            if (input_error != nullptr) add_scaled<V>(input_error, delta, w + n * shape.inputs, shape.inputs);
            add_scaled<V>(w + n * shape.inputs, rate * delta, x, shape.inputs);
            if (shape.has_bias) w[shape.weight_count() + n] += rate * delta;
        }
    }
};

/// The same arithmetic for a small layer, with every term written out: K runs over the weights, N over the neurons.
template <class V, bool HasBias, class Weights, class Neurons>
struct unrolled_layer;

template <class V, bool HasBias, size_t... K, size_t... N>
struct unrolled_layer<V, HasBias, std::index_sequence<K...>, std::index_sequence<N...>> {
    using T = lane<V>;
    static constexpr size_t neurons = sizeof...(N), biases = sizeof...(K), inputs = biases / neurons;
    static constexpr size_t lanes = neuron_lanes<V>(neurons);

    template <class Formula>
    NETBAKE_INLINE static constexpr void forward(Formula formula, const T* w, const T* x, T* s, T* a) noexcept {
        T sums[] = {(HasBias ? w[biases + N] : T{})...};
        ((sums[K / inputs] += w[K] * x[K % inputs]), ...), ((s[N] = sums[N]), ...);
        if constexpr (lanes == 1) {
            ((a[N] = formula.value(sums[N])), ...);
        } else {
            using Narrow = kernels::vec<T, lanes>;
            NETBAKE_UNROLL
            for (size_t first = 0; first < neurons; first += lanes) {
                store(a + first, formula.value(gather<Narrow>(sums, first, kernels::lane_numbers<Narrow>{})));
            }
        }
    }

    template <class Formula>
    NETBAKE_INLINE static constexpr void backward(Formula formula, T* w, const T* x, const T* s, const T* a,
                                                  const T* error, T rate, T* input_error) noexcept {
        const T delta[] = {formula.slope(s[N], a[N]) * error[N]...}, step[] = {rate * delta[N]...};
        if (input_error != nullptr) {
            ((input_error[K % inputs] =
                  K < inputs ? w[K] * delta[0] : input_error[K % inputs] + w[K] * delta[K / inputs]),
             ...);
        }
        ((w[K] += step[K / inputs] * x[K % inputs]), ...), ((HasBias ? w[biases + N] += step[N] : T{}), ...);
    }

    /// Builds the vector in registers: loading it from single stores would stall.
    template <class Narrow, size_t... L>
    NETBAKE_INLINE static Narrow gather(const T* sums, size_t first, std::index_sequence<L...>) noexcept {
        return Narrow{sums[first + L < neurons ? first + L : first]...};
    }
};

/// Clang refuses folds of more than 256 terms, and far larger ones would only fill the instruction cache.
inline constexpr size_t most_unrolled_weights = 200;

/// Sets error = target - output, and returns its squared length. A softmax is applied to the output first.
template <class T>
NETBAKE_INLINE constexpr T output_error(layer_shape last, T* output, const T* target, T* error) noexcept {
    if (last.function == activation::softmax) kernels::softmax_columns<T>(output, output, last.neurons, 1);
    T squares = 0;
    _Pragma("GCC unroll 16") for (size_t k = 0; k < last.neurons; ++k) error[k] = target[k] - output[k],
                                                                       squares += error[k] * error[k];
    return squares;
}

/// The passes of a typed network, from layer L on. Each layer's values are locals of its own call.
template <class V, class Network, size_t L = 0>
struct typed_pass {
    using T = lane<V>;
    using next = typed_pass<V, Network, L + 1>;
    static constexpr layer_shape shape = Network::layers[L];
    static constexpr size_t room = kernels::round_up(shape.neurons, lanes_in<V>), size = shape.parameter_count();
    static constexpr bool is_last = L + 1 == Network::layers.size();
    static constexpr auto layer = [] {
        if constexpr (shape.weight_count() <= most_unrolled_weights) {
            return unrolled_layer<V, shape.has_bias, std::make_index_sequence<shape.weight_count()>,
                                  std::make_index_sequence<shape.neurons>>{};
        } else {
            return looped_layer<V>{shape};
        }
    }();
    static constexpr formula<T, shape.function> function{};
    static constexpr size_t parameter_count = Network::parameter_count;

    NETBAKE_INLINE static constexpr void forward(const T* w, const T* x, T* y) noexcept {
        T s[room]{}, a[room];
        layer.forward(function, w, x, s, a);
        if constexpr (!is_last) {
            next::forward(w + size, a, y);
        } else if constexpr (shape.function == activation::softmax) {
            kernels::softmax_columns<T>(a, y, shape.neurons, 1);
        } else {
            _Pragma("GCC unroll 16") for (size_t n = 0; n < shape.neurons; ++n) y[n] = a[n];
        }
    }

    /// One online step. Returns the sample's squared error before it.
    NETBAKE_INLINE static constexpr T learn(T* w, const T* x, const T* target, T rate,
                                            T* input_error = nullptr) noexcept {
        T s[room]{}, a[room], error[room], squares;
        layer.forward(function, w, x, s, a);
        if constexpr (is_last)
            squares = output_error(shape, a, target, error);
        else
            squares = next::learn(w + size, a, target, rate, error);
        layer.backward(function, w, x, s, a, error, rate, input_error);
        return squares;
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
