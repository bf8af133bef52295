// The rough form of silu. rough_ratio.hpp says what that is.
#ifndef NETBAKE_KERNELS_FUNCTIONS_ROUGH_SILU_HPP
#define NETBAKE_KERNELS_FUNCTIONS_ROUGH_SILU_HPP

#include "rough_ratio.hpp"
#include "silu_slope.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The gate is fitted from -9 to 9, and is level beyond. The value is off by 0.0015.
struct rough_silu {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const V x = clamped(s, -9, 9);
        const V gate = rough_ratio(x, x * x, 789.308217F, 14.326855F, 3183.46699F, 312.983154F) + 0.5F;
        return at_least(-9, s) * gate;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return silu_slope(s);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
