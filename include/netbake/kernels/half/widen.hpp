#pragma once

/// Reading IEEE half-precision numbers as floats. A half has a sign, 5 bits of exponent and 10 of fraction.
///
/// No half here may be subnormal, infinite or NaN. Without an instruction for the purpose, a subnormal half would pass
/// through a subnormal float, which is slow, and which -ffast-math turns into zero.

#include "../bits.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

// The feature to ask a processor for. Clang could not ask for F16C before version 19, and AVX2 stands in for it there.
#if defined(__clang__) && __clang_major__ < 19
#define NETBAKE_F16C "avx2"
#else
#define NETBAKE_F16C "f16c"
#endif

/// Stands in for a pointer to floats, where the numbers are stored as the bits of halves.
struct half_pointer {
    const std::uint16_t* bits;

    NETBAKE_INLINE constexpr half_pointer operator+(size_t count) const noexcept { return {bits + count}; }

    /// Moves the sign, the exponent and the fraction to a float's places. A float's exponent has 112 more for its bias.
    NETBAKE_INLINE constexpr float operator[](size_t k) const noexcept {
        const std::uint32_t half = bits[k];
        const std::uint32_t magnitude = half & 0x7FFFU;
        const std::uint32_t bias = magnitude == 0 ? 0 : std::uint32_t{112} << 23U;
        return NETBAKE_BIT_CAST(float, (half & 0x8000U) << 16U | ((magnitude << 13U) + bias));
    }
};

#if NETBAKE_VECTOR_BYTES
template <class V>
NETBAKE_INLINE inline V widen_halves(const std::uint16_t* from) noexcept {
    using Halves [[gnu::may_alias]] = vec<std::uint16_t, lanes_in<V>>;
    const Halves* const halves = reinterpret_cast<const Halves*>(from);
    V floats;
#if defined(__aarch64__)
    __asm__("fcvtl %0.4s, %1.4h" : "=w"(floats) : "w"(*halves));
#elif NETBAKE_VECTOR_BYTES > 16
    __asm__("vcvtph2ps {%1, %0|%0, %1}" : "=v"(floats) : "m"(*halves));  // F16C, which comes with AVX2
#else
    // With each half at the top of its lane, a signed shift leaves the sign there. The product corrects the bias.
    using Words = vec<std::uint16_t, 8>;
    const auto low = bit_cast<Words>(vec<std::uint64_t, 2>{bit_cast<std::uint64_t>(*halves), 0});
    const Words doubled{low[0], low[0], low[1], low[1], low[2], low[2], low[3], low[3]};
    const auto shifted = bit_cast<bits_of<V>>(bit_cast<vec<std::int32_t, 4>>(doubled) >> 3);
    floats = bit_cast<V>(shifted & 0x8FFFE000U) * 0x1p112F;
    __asm__("" : "+x"(floats));  // -ffast-math would move the factor to the input, which it could overflow
#endif
    return floats;
}
#endif

template <class V>
NETBAKE_INLINE constexpr V load(half_pointer from) noexcept {
#if NETBAKE_VECTOR_BYTES
    if constexpr (lanes_in<V> > 1) return widen_halves<V>(from.bits);
#endif
    if constexpr (lanes_in<V> == 1) return from[0];
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
