// Primitives of the formulas: NaN and infinity. They are made from bits, because -ffast-math forbids the usual
// spellings. The argument gives only the type.
#ifndef NETBAKE_KERNELS_FUNCTIONS_SPECIAL_VALUES_HPP
#define NETBAKE_KERNELS_FUNCTIONS_SPECIAL_VALUES_HPP

#include "../bits.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <class V>
NETBAKE_INLINE constexpr V not_a_number(V /*like*/) noexcept {
    return bit_cast<V>(~bits_of<V>{});
}

template <class V, class Bits = bits_of<V>>
NETBAKE_INLINE constexpr V infinity(V /*like*/) noexcept {
    constexpr auto full_exponent = static_cast<lane<Bits>>(sizeof(lane<V>) == 4 ? 0x7F800000 : 0x7FF0000000000000);
    return bit_cast<V>(Bits{} | full_exponent);
}

/// Only infinity is greater.
template <class T>
inline constexpr T largest_finite = static_cast<T>(sizeof(T) == 4 ? 0x1.fffffep127 : 0x1.fffffffffffffp1023);

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
