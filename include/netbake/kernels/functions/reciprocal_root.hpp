// The reciprocal square root, by which a norm scales its row.
#pragma once

#include "scaled_root.hpp"
#include "special_values.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// 1 / sqrt(x), for any x that is not negative. It is infinite at 0, and 0 at infinity.
template <class V, class T = lane<V>>
NETBAKE_INLINE constexpr V reciprocal_root(V x) noexcept {
    const scaled_root<V> parts = scaled_root_of(x);
    const V unless_zero = choose(x > splat<V>(double{largest_finite<T>}), V{}, parts.inverse_root * parts.inverse_unit);
    return choose(x == V{}, infinity(x), unless_zero);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
