// The rough form of elu. rough_ratio.hpp says what that is.
#ifndef NETBAKE_KERNELS_FUNCTIONS_ROUGH_ELU_HPP
#define NETBAKE_KERNELS_FUNCTIONS_ROUGH_ELU_HPP

#include "../compare.hpp"
#include "rough_ratio.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// For an alpha of 1. The ratio is fitted to e^s - 1 from -7 to 0, and is off by 0.0023.
struct rough_elu {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const V x = clamped(s, -7, 0);
        return at_least(0, s) + rough_ratio(x, x, 3.20816774F, -0.923808624F, 3.31124732F, -2.20179278F);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V a) noexcept {
        return choose(s > V{}, splat<V>(1), a + 1.F);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
