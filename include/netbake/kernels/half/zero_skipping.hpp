#pragma once

/// A layer of halves in the kernel that skips zeros. Its rows cannot share loads, so each would widen the same halves
/// again. In a batch, a block of lines is widened on the stack instead, and serves all the rows.

#include "../rows/zero_skipping_kernel.hpp"
#include "layer.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Lines of Width floats, which stand for a strip's lines from `first` on.
template <size_t Lanes, size_t Width>
struct widened_lines {
    const float* data;
    size_t first;

    NETBAKE_INLINE const float* at(size_t line, size_t c) const noexcept {
        return data + (line - first) * Width + c * Lanes;
    }
};

template <size_t Count, class Pass, class Strip, class F>
NETBAKE_INLINE inline void with_lines(Pass /*pass*/, Strip strip, half_pointer /*weights*/, size_t first,
                                      F f) noexcept {
    if constexpr (Pass::height <= 2) {
        f(strip);
    } else {
        using V = typename Strip::vector;
        constexpr size_t width = Strip::vectors * lanes_in<V>;
        alignas(V) float floats[Count * width];
        for (size_t line = 0; line < Count; ++line) {
            NETBAKE_UNROLL
            for (size_t c = 0; c < Strip::vectors; ++c) {
                store(floats + line * width + c * lanes_in<V>, load<V>(strip.at(first + line, c)));
            }
        }
        f(widened_lines<lanes_in<V>, width>{floats, first});
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
