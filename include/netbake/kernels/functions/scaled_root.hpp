// Newton's method for the reciprocal square root, which the square root and the norms share.
#pragma once

#include "../compare.hpp"
#include "guess_reciprocal_root.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// x = scaled * unit^2
template <class V>
struct scaled_root {
    V scaled;
    V unit;          ///< a power of two
    V inverse_unit;  ///< 1 / unit
    V inverse_root;  ///< 1 / sqrt(scaled)
};

/// Takes a positive, finite x. A NaN stays, and any other x gives finite parts that mean nothing.
template <class V, class T = lane<V>>
NETBAKE_INLINE constexpr scaled_root<V> scaled_root_of(V x) noexcept {
    // A tiny or huge x moves towards 1, so that nothing below is subnormal.
    const auto by_size = [&](double if_tiny, double if_huge) NETBAKE_INLINE {
        const V unless_tiny = choose(x > splat<V>(0x1p64), splat<V>(if_huge), splat<V>(1));
        return choose(x < splat<V>(0x1p-64), splat<V>(if_tiny), unless_tiny);
    };
    constexpr T reach = static_cast<T>(sizeof(T) == 4 ? 0x1p100 : 0x1p1020);
    const V scaled = clamped(x * by_size(0x1p64, 0x1p-64), T(1) / reach, reach);

    // Each step doubles the digits.
    constexpr int steps = sizeof(T) == 4 ? 3 : 4;
    V root = guess_reciprocal_root(scaled);
    NETBAKE_UNROLL
    for (int step = 0; step < steps; ++step) root = root + root * T(0.5) * (T(1) - scaled * root * root);
    return {scaled, by_size(0x1p-32, 0x1p32), by_size(0x1p32, 0x1p-32), root};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
