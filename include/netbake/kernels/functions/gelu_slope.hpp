// gelu's slope, which its exact and rough formulas share.
#ifndef NETBAKE_KERNELS_FUNCTIONS_GELU_SLOPE_HPP
#define NETBAKE_KERNELS_FUNCTIONS_GELU_SLOPE_HPP

#include "normal_tail.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The normal distribution's integral up to s, plus s times its density. The slopes at s and -s add up to 1.
template <class V, class T = lane<V>>
NETBAKE_INLINE constexpr V gelu_slope(V s) noexcept {
    constexpr T peak_density = T(0.3989422804014327);  // 1 / sqrt(2 pi)
    const V x = tail_distance(s);
    const auto e = split_exponential(x * x * T(-0.5));
    const V on_the_left = normal_tail(x) - x * peak_density * e.scale * (e.even + e.odd) / (e.even - e.odd);
    return choose(s > V{}, T(1) - on_the_left, on_the_left);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
