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
/// A bit for each lane, set unless it is zero.
template <class V>
NETBAKE_INLINE inline unsigned nonzero_lanes(V x) noexcept {
    constexpr bool is_float = sizeof(lane<V>) == 4;
    if constexpr (sizeof(V) == 64) {
        constexpr int differs = 4;         // _CMP_NEQ_UQ
        constexpr int usual_rounding = 4;  // _MM_FROUND_CUR_DIRECTION
        if constexpr (is_float) return __builtin_ia32_cmpps512_mask(x, V{}, differs, 0xFFFF, usual_rounding);
        if constexpr (!is_float) return __builtin_ia32_cmppd512_mask(x, V{}, differs, 0xFF, usual_rounding);
    } else {
        const V is_nonzero = bit_cast<V>(x != V{});
        int signs = 0;
        if constexpr (sizeof(V) == 16 && is_float) signs = __builtin_ia32_movmskps(is_nonzero);
        if constexpr (sizeof(V) == 16 && !is_float) signs = __builtin_ia32_movmskpd(is_nonzero);
        if constexpr (sizeof(V) == 32 && is_float) signs = __builtin_ia32_movmskps256(is_nonzero);
        if constexpr (sizeof(V) == 32 && !is_float) signs = __builtin_ia32_movmskpd256(is_nonzero);
        return static_cast<unsigned>(signs);
    }
}

/// The same for Count values in a padded row.
template <size_t Count, class T>
NETBAKE_INLINE inline std::uint64_t nonzero_bits(const T* x) noexcept {
    std::uint64_t bits = 0;
    NETBAKE_UNROLL
    for (size_t i = 0; i < Count; i += native_lanes<T>) bits |= std::uint64_t{nonzero_lanes(load<vec<T>>(x + i))} << i;
    return bits & (~std::uint64_t{} >> (64 - Count));
}

/// Adds those of the Count lines from `first` on whose input is not zero. In a narrow strip, two sets of sums take
/// turns, so that a line does not wait for the one before.
template <size_t Count, class V, size_t Vectors, class Strip, class T>
NETBAKE_INLINE inline void add_nonzero_lines(V (&totals)[Vectors], Strip strip, size_t first, const T* x) noexcept {
    constexpr size_t set_count = Vectors <= 6 ? 2 : 1;
    V sets[set_count][1][Vectors]{};
    NETBAKE_UNROLL
    for (size_t c = 0; c < Vectors; ++c) sets[0][0][c] = totals[c];
    std::uint64_t bits = nonzero_bits<Count>(x + first);
    const auto add_next = [&](auto& sums) NETBAKE_INLINE {
        const size_t line = first + static_cast<unsigned>(__builtin_ctzll(bits));
        add_line<plain_product>(sums, strip, line, [&](size_t) NETBAKE_INLINE { return x[line] - V{}; });
        bits &= bits - 1;
    };
    while (bits != 0) {
        add_next(sets[0]);
        if constexpr (set_count == 2) {
            if (bits == 0) break;
            add_next(sets[1]);
        }
    }
    NETBAKE_UNROLL
    for (size_t c = 0; c < Vectors; ++c) totals[c] = sum_of_sets<0, set_count>(sets, 0, c);
}

/// Calls f on a strip that has Count lines from `first` on, for the rows of a pass to take turns on. A strip of halves
/// has its own form of this.
template <size_t Count, class Pass, class Strip, class Pointer, class F>
NETBAKE_INLINE inline void with_lines(Pass /*pass*/, Strip strip, Pointer /*weights*/, size_t /*first*/, F f) noexcept {
    f(strip);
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
            with_lines<decltype(count)::value>(pass, strip, strip.data, first, [&](auto lines) NETBAKE_INLINE {
                for (size_t r = 0; r < pass.rows(); ++r) {
                    add_nonzero_lines<decltype(count)::value>(totals[r], lines, first, in.data + r * In::stride);
                }
            });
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
