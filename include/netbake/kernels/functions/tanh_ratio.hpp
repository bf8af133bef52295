// The hyperbolic tangent as a ratio of polynomials, on which most hidden formulas are built.
//
// It is a minimax fit (Lawson's iteration) of the relative error from 0 to 8.1, held at 1 there. That error is 2.1e-7,
// and 5.2e-7 after rounding. The limit is one near 8.1 that gives exactly 1 with or without a fused multiply-add.
#ifndef NETBAKE_KERNELS_FUNCTIONS_TANH_RATIO_HPP
#define NETBAKE_KERNELS_FUNCTIONS_TANH_RATIO_HPP

#include "../clamp.hpp"
#include "quadratic.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// tanh(s / Width) / Width
template <int Width>
struct tanh_ratio {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        constexpr float w = Width * Width;
        const V x = clamped(s, -8.096F * Width, 8.096F * Width);
        const V z = x * x;
        return x * (z * 47.229894F + 2054.59949F * w) * quadratic(z, 220.264297F * w, 2079.01154F * w * w) /
               (quadratic(z, 889.635265F * w, 2189.07472F * w * w) *
                quadratic(z, 109.014792F * w, 1951.29792F * w * w));
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
