// Nested loops over arrays of fixed size, in both orders of the weights, left to the compiler under -ffast-math.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "contender.hpp"

namespace netbake::benchmarks {
namespace {

template <activation Kind>
scalar activate(scalar s) {
    constexpr scalar zero = 0, one = 1, half = 0.5;
    if constexpr (Kind == activation::tansig) return std::tanh(s);
    if constexpr (Kind == activation::bipolar) return std::tanh(s * half);
    if constexpr (Kind == activation::logsig) return one / (one + std::exp(-s));
    if constexpr (Kind == activation::relu) return std::max(s, zero);
    if constexpr (Kind == activation::leaky_relu) return std::max(s, s * scalar(0.01));
    if constexpr (Kind == activation::elu) return std::max(s, zero) + std::exp(std::min(s, zero)) - one;
    if constexpr (Kind == activation::silu) return s / (one + std::exp(-s));
    if constexpr (Kind == activation::gelu)
        return s * half * (one + std::erf(s * half * std::numbers::sqrt2_v<scalar>));
    if constexpr (Kind == activation::softplus) return std::max(s, zero) + std::log(one + std::exp(-std::abs(s)));
    return s;
}

template <std::size_t L>
struct layer {
    static constexpr std::size_t width = layers[L].inputs, neurons = layers[L].neurons;
    static constexpr bool is_last = L + 1 == layers.size();

    alignas(64) static inline scalar by_neuron[neurons][width], by_input[width][neurons], bias[neurons];

    static void take(const double* parameters) {
        for (std::size_t n = 0; n < neurons; ++n) {
            for (std::size_t i = 0; i < width; ++i)
                by_input[i][n] = by_neuron[n][i] = static_cast<scalar>(*parameters++);
        }
        for (scalar& value : bias) value = static_cast<scalar>(*parameters++);
        if constexpr (!is_last) layer<L + 1>::take(parameters);
    }

    template <bool ByInput>
    [[gnu::always_inline]] static void call(const scalar* __restrict x, scalar* __restrict y) {
        alignas(64) scalar s[neurons];
        std::copy_n(bias, neurons, s);
        if constexpr (ByInput) {
            for (std::size_t i = 0; i < width; ++i) {
                for (std::size_t n = 0; n < neurons; ++n) s[n] += by_input[i][n] * x[i];
            }
        } else {
            for (std::size_t n = 0; n < neurons; ++n) {
                for (std::size_t i = 0; i < width; ++i) s[n] += by_neuron[n][i] * x[i];
            }
        }
        for (scalar& value : s) value = activate<layers[L].function>(value);
        if constexpr (layers[L].function == activation::softmax) {
            scalar peak = s[0], total = 0;
            for (const scalar value : s) peak = std::max(peak, value);
            for (scalar& value : s) total += value = std::exp(value - peak);
            for (scalar& value : s) value /= total;
        }
        if constexpr (is_last) {
            std::copy_n(s, neurons, y);
        } else {
            layer<L + 1>::template call<ByInput>(s, y);
        }
    }
};

template <bool ByInput>
void predict(const scalar* x, scalar* y) {
    layer<0>::call<ByInput>(x, y);
}

/// With no barrier between the rows, the compiler may run several in one vector.
void predict_batch(const scalar* __restrict x, scalar* __restrict y, std::size_t rows) {
    for (std::size_t r = 0; r < rows; ++r) layer<0>::call<true>(x + r * inputs, y + r * outputs);
}

}  // namespace

void enter(const double* parameters, std::span<const way>* ways) {
    layer<0>::take(parameters);
    static constexpr std::array all{by_calls<predict<false>>, by_calls<predict<true>>,
                                    way{.batch = batch<predict_batch>}};
    *ways = all;
}

}  // namespace netbake::benchmarks
