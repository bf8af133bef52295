// A primitive of the formulas: where Newton's method starts for a square root.
#pragma once

#include "../bits.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Within 3.5% of 1 / sqrt(x), for a positive, finite x that is not subnormal. For a NaN it may give anything.
///
/// A number's bits are nearly its logarithm, so halving and negating them nearly gives the reciprocal root. The offset
/// restores the exponent's bias, less a little that centres the error.
template <class V, class Bits = bits_of<V>>
NETBAKE_INLINE constexpr V guess_reciprocal_root(V x) noexcept {
    constexpr auto offset = static_cast<lane<Bits>>(sizeof(lane<V>) == 4 ? 0x5F375A86 : 0x5FE6EB50C7B537A9);
    return bit_cast<V>(offset - (bit_cast<Bits>(x) >> 1));
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
