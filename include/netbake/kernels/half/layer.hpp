#pragma once

/// A dense layer whose weights are stored as halves, so that a call waits for half as many lines of the cache. They lie
/// in the order of floats, and the kernels for floats multiply by them: only the load differs. Sums stay in float.

#include "../rows/wide_kernel.hpp"
#include "widen.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// With AVX2, Clang would add each sum to the register of its widened weight, and spill as the sums moved about. So the
/// instruction is spelt out, in the form that leaves the sum in its place.
struct half_product {
    template <bool InLargeTile, class V>
    NETBAKE_INLINE static constexpr V multiply_add(V weight, V input, V sum) noexcept {
#if NETBAKE_VECTOR_BYTES == 32 && defined(__clang__)
        if constexpr (fuses_multiply_add && lanes_in<V> > 1) {
            return [&]() NETBAKE_INLINE {
                __asm__("vfmadd231ps {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(input), "v"(weight));
                return sum;
            }();
        }
#endif
        return plain_product::multiply_add<InLargeTile>(weight, input, sum);
    }
};

/// Runs a Kernel on the halves as they are, and then scales its sums.
template <class Kernel>
struct half_kernel {
    template <class Pass, class Layer, class In, class Start, class Finish>
    NETBAKE_INLINE static constexpr void multiply(Pass pass, Layer layer, In in, Start start, Finish finish) noexcept {
        const auto from_zero = [&](auto zeros, size_t) NETBAKE_INLINE { return zeros; };
        const auto scale = [&](auto sum, size_t r, size_t n)
                               NETBAKE_INLINE { finish(sum * layer.unit + start(decltype(sum){}, n), r, n); };
        if constexpr (std::is_same_v<Kernel, wide_kernel>) {
            wide_kernel::multiply<half_product>(pass, layer, in, from_zero, scale);
        } else {
            Kernel::multiply(pass, layer, in, from_zero, scale);
        }
    }
};

/// A Layer in which each weight is a half times `unit`.
template <class Kernel, size_t Inputs, size_t Neurons>
struct half_layer {
    using kernel = half_kernel<Kernel>;
    static constexpr size_t inputs = Inputs;
    static constexpr size_t neurons = Neurons;
    static constexpr size_t group = 1;
    half_pointer weights;
    const float* bias;
    float unit;
};

// Without an instruction that widens halves, a call on them takes over twice as long as on floats. So a build that
// has no such code reads the same weights as floats, and the compiler drops the array that is not read. A build that
// dispatches keeps to halves in all its copies, since few processors still run the one for SSE2.
#ifndef NETBAKE_READS_HALVES
#if NETBAKE_VECTOR_BYTES > 16 || defined(NETBAKE_DISPATCHES) || (NETBAKE_VECTOR_BYTES && defined(__aarch64__))
#define NETBAKE_READS_HALVES 1
#else
#define NETBAKE_READS_HALVES 0
#endif
#endif

/// For tangents: the weights from one input to a vector of neurons.
template <class V, class Kernel, size_t Inputs, size_t Neurons>
NETBAKE_INLINE constexpr V weights_from(half_layer<Kernel, Inputs, Neurons> layer, size_t input,
                                        size_t neuron) noexcept {
    constexpr packing order = packing_of<decltype(layer)>;
    return load<V>(layer.weights + order.index(neuron, input)) * layer.unit;
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
