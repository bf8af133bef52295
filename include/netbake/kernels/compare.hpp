#ifndef NETBAKE_KERNELS_COMPARE_HPP
#define NETBAKE_KERNELS_COMPARE_HPP

/// Choices in each lane, without branches.

#include "clamp.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <class Condition, class V>
NETBAKE_INLINE constexpr V choose(Condition holds, V yes, V no) noexcept {
    return holds ? yes : no;
}

template <class V>
NETBAKE_INLINE constexpr V at_least(double low, V x) noexcept {
    return lane_max(splat<V>(low), x);
}

template <class V>
NETBAKE_INLINE constexpr V at_most(double high, V x) noexcept {
    return lane_min(splat<V>(high), x);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
