// A primitive of the formulas: the absolute value.
#ifndef NETBAKE_KERNELS_FUNCTIONS_MAGNITUDE_HPP
#define NETBAKE_KERNELS_FUNCTIONS_MAGNITUDE_HPP

#include "../bits.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// x without its sign bit.
template <class V>
NETBAKE_INLINE constexpr V magnitude(V x) noexcept {
    return bit_cast<V>(bit_cast<bits_of<V>>(x) & (~lane<bits_of<V>>{} >> 1));
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
