#ifndef NETBAKE_KERNELS_ROWS_ZERO_SKIPPING_KERNEL_HPP
#define NETBAKE_KERNELS_ROWS_ZERO_SKIPPING_KERNEL_HPP

/// The product for a wide layer after a ReLU, about half of whose inputs are zero. It leaves out their lines, which is
/// exact. Only x86 can gather a vector's comparisons into bits quickly enough for that to pay.

#include "../bits.hpp"
#include "wide_kernel.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Rows skip their zeros one at a time. That pays once a line has enough vectors to keep the processor busy, and it
/// takes more of them to beat a tile of rows.
constexpr bool skipping_pays(size_t line_vectors, size_t height) noexcept {
    return line_vectors >= (height == 1 ? 4 : 7);
}

#if NETBAKE_VECTOR_BYTES && defined(__SSE2__)
/// A bit for each of Count values in a padded row, set unless the value is zero.
template <size_t Count, class T>
NETBAKE_INLINE inline std::uint64_t nonzero_bits(const T* x) noexcept {
    using V = vec<T, smaller(native_lanes<T>, 32 / sizeof(T))>;
    std::uint64_t bits = 0;
    NETBAKE_UNROLL
    for (size_t i = 0; i < Count; i += lanes_in<V>) {
        const V is_nonzero = bit_cast<V>(load<V>(x + i) != V{});
        int signs = 0;
        if constexpr (sizeof(V) == 16 && sizeof(T) == 4) signs = __builtin_ia32_movmskps(is_nonzero);
        if constexpr (sizeof(V) == 16 && sizeof(T) == 8) signs = __builtin_ia32_movmskpd(is_nonzero);
        if constexpr (sizeof(V) == 32 && sizeof(T) == 4) signs = __builtin_ia32_movmskps256(is_nonzero);
        if constexpr (sizeof(V) == 32 && sizeof(T) == 8) signs = __builtin_ia32_movmskpd256(is_nonzero);
        bits |= std::uint64_t{static_cast<unsigned>(signs)} << i;
    }
    return bits & (~std::uint64_t{} >> (64 - Count));
}

/// Adds those of the Count lines from `first` on whose input is not zero.
template <size_t Count, class V, size_t Vectors, class Strip, class T>
NETBAKE_INLINE inline void add_nonzero_lines(V (&totals)[Vectors], Strip strip, size_t first, const T* x) noexcept {
    V sums[1][Vectors];
    NETBAKE_UNROLL
    for (size_t c = 0; c < Vectors; ++c) sums[0][c] = totals[c];
    for (std::uint64_t bits = nonzero_bits<Count>(x + first); bits != 0; bits &= bits - 1) {
        const size_t line = first + static_cast<unsigned>(__builtin_ctzll(bits));
        add_line<plain_product>(sums, strip, line, [&](size_t) NETBAKE_INLINE { return x[line] - V{}; });
    }
    NETBAKE_UNROLL
    for (size_t c = 0; c < Vectors; ++c) totals[c] = sums[0][c];
}

struct zero_skipping_kernel {
    template <class Pass, class Layer, class In, class Start, class Finish>
    NETBAKE_INLINE static constexpr void multiply(Pass pass, Layer layer, In in, Start start, Finish finish) noexcept {
        constexpr size_t lanes = row_lanes<Pass, Layer::neurons>;
        if constexpr (lanes > 1 && skipping_pays(divide_up(Layer::neurons, lanes), Pass::height)) {
            for_each_strip<lanes, 1>(layer, [&](auto strip, size_t neuron) NETBAKE_INLINE {
                multiply_strip(pass, strip, neuron, in, start, finish);
            });
        } else {
            wide_kernel::multiply(pass, layer, in, start, finish);
        }
    }

    /// Rows cannot share loads, so they take turns on each block of lines while that is in the first-level cache.
    template <class Pass, class Strip, class In, class Start, class Finish>
    NETBAKE_INLINE static void multiply_strip(Pass pass, Strip strip, size_t neuron, In in, Start start,
                                              Finish finish) noexcept {
        static_assert(In::is_padded);
        using V = typename Strip::vector;
        constexpr size_t block_lines = Pass::height == 1 ? 64 : 32;  // 32 lines of a strip are at most 24 KiB
        V totals[Pass::height * Pass::most_tiles][Strip::vectors];
        for (size_t r = 0; r < pass.rows(); ++r) {
            NETBAKE_UNROLL
            for (size_t c = 0; c < Strip::vectors; ++c) totals[r][c] = start(V{}, neuron + c * lanes_in<V>);
        }
        for_each_tile<In::width, block_lines>([&](auto count, size_t first) NETBAKE_INLINE {
            for (size_t r = 0; r < pass.rows(); ++r) {
                add_nonzero_lines<decltype(count)::value>(totals[r], strip, first, in.data + r * In::stride);
            }
        });
        for (size_t r = 0; r < pass.rows(); ++r) {
            NETBAKE_UNROLL
            for (size_t c = 0; c < Strip::vectors; ++c) finish(totals[r][c], r, neuron + c * lanes_in<V>);
        }
    }
};
#else
using zero_skipping_kernel = wide_kernel;
#endif

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
