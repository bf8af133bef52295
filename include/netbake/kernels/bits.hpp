#ifndef NETBAKE_KERNELS_BITS_HPP
#define NETBAKE_KERNELS_BITS_HPP

/// Floating-point numbers seen as their bits.

#include "vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Unsigned integers with the size and the lanes of V.
template <class V>
using bits_of = vec<std::conditional_t<sizeof(lane<V>) == 4, std::uint32_t, std::uint64_t>, lanes_in<V>>;

#if defined(__GNUC__) || defined(__clang__) || (defined(_MSC_VER) && _MSC_VER >= 1927)
/// For the innermost formulas, where a call on `bit_cast` would spend too much of the budget for constant evaluation.
#define NETBAKE_BIT_CAST(To, from) __builtin_bit_cast(To, from)
#else
template <class To, class From>
To copy_bits(From from) noexcept {
    To to{};
    std::memcpy(&to, &from, sizeof to);
    return to;
}
#define NETBAKE_BIT_CAST(To, from) copy_bits<To>(from)
#endif

/// Like std::bit_cast, for C++17. It is a constant expression with GCC, Clang and MSVC.
template <class To, class From>
NETBAKE_INLINE constexpr To bit_cast(From from) noexcept {
    return NETBAKE_BIT_CAST(To, from);
}

/// Returns x, which must be positive, without the history that -ffast-math would use to turn (a + b) - b into a.
/// Clearing the sign bit does that in any compiler, and in constant evaluation. With GCC an empty asm does it for free.
template <class V, class Bits = bits_of<V>>
NETBAKE_INLINE constexpr V optimisation_barrier(V x) noexcept {
#if NETBAKE_VECTOR_BYTES && defined(__SSE2__) && !defined(__clang__)
    if constexpr (lanes_in<V> > 1) return keep_in_register(x);
#endif
    return NETBAKE_BIT_CAST(V, NETBAKE_BIT_CAST(Bits, x) & (~lane<Bits>{} >> 1));
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
