// The rough hyperbolic tangent, for the three rough sigmoids.
#ifndef NETBAKE_KERNELS_FUNCTIONS_ROUGH_TANH_HPP
#define NETBAKE_KERNELS_FUNCTIONS_ROUGH_TANH_HPP

#include "../compare.hpp"
#include "rough_ratio.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// tanh(s / Width) / HeightDivisor. The fit is of tanh from 0 to 4.1, and is off by 0.00049. From there it is level,
/// just short of 1. Both scales are folded into the coefficients.
template <int Width, int HeightDivisor = 1, class V>
NETBAKE_INLINE constexpr V rough_tanh(V s) noexcept {
    constexpr float w = Width;
    constexpr float h = HeightDivisor;
    const V x = clamped(s, -4.1F * w, 4.1F * w);
    return rough_ratio(x, x * x, 170.039474F * w * w * w / h, 13.3662995F * w / h, 170.378816F * w * w * w * w,
                       69.3485659F * w * w);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
