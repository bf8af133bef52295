// The rough form of gelu. rough_ratio.hpp says what that is.
#ifndef NETBAKE_KERNELS_FUNCTIONS_ROUGH_GELU_HPP
#define NETBAKE_KERNELS_FUNCTIONS_ROUGH_GELU_HPP

#include "gelu_slope.hpp"
#include "rough_ratio.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The gate is fitted from -3.25 to 3.25, where it reaches 0 and 1. The value is off by 0.0025.
struct rough_gelu {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const V x = clamped(s, -3.25F, 3.25F);
        const V gate = rough_ratio(x, x * x, 3687.86981F, 91.3885709F, 9008.98391F, 2000.F) + 0.5F;
        return at_least(-3.25, s) * gate;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return gelu_slope(s);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
