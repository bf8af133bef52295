// The logarithm of an ordinary positive number. natural_log.hpp takes any number.
#pragma once

#include "../compare.hpp"
#include "split_binary.hpp"
#include "twice_atanh.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

inline constexpr double ln2 = 0.6931471805599453;

/// ln x, for a positive, finite x that is not subnormal. A NaN stays.
///
/// With x = m 2^n, it is n ln 2 + 2 atanh((m - 1) / (m + 1)). The fraction m lies on the same side of 1 as x does, so
/// the two terms never cancel.
template <class V, class T = lane<V>>
NETBAKE_INLINE constexpr V logarithm(V x) noexcept {
    const binary_parts<V> parts = split_binary(x);
    const V m = choose(x < splat<V>(1), parts.fraction * T(0.5), parts.fraction);
    const V n = parts.exponent + choose(x < splat<V>(1), splat<V>(1), V{});
    const V zero_or_nan = at_most(0, x);
    return n * T(ln2) + twice_atanh((m - T(1)) / (m + T(1))) + zero_or_nan;
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
