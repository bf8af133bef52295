// A primitive of the formulas: the first step of an exponential.
#ifndef NETBAKE_KERNELS_FUNCTIONS_POWER_OF_TWO_HPP
#define NETBAKE_KERNELS_FUNCTIONS_POWER_OF_TWO_HPP

#include "../bits.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <class V>
struct power_of_two {
    V exponent;  ///< a whole number n
    V power;     ///< 2^n
};

/// Adding 1.5 * 2^23 (2^52 in double) rounds to a whole number, and leaves it in the low bits. With the exponent's
/// bias added too, those bits need only be shifted into the exponent's place.
template <class T>
inline constexpr T rounding_and_bias = static_cast<T>(sizeof(T) == 4 ? 0x1.8p23 + 127 : 0x1.8p52 + 1023);

/// The power of two that is nearest e^x: n is x / ln 2, rounded. Takes x from -88 to 88 (from -709 to 709 in double).
/// For the lowest n, -127 (-1023), the power is 0. For a NaN, n is NaN and the power may be anything.
template <class V, class T = lane<V>>
NETBAKE_INLINE constexpr power_of_two<V> power_of_two_near(V x) noexcept {
#if defined(__clang__)
    // Under -ffast-math, Clang would move the subtraction after the caller's multiplication.
#pragma clang fp reassociate(off)
#endif
    const V shifted = x * T(1.4426950408889634) + rounding_and_bias<T>;  // the factor is 1 / ln 2
    return {optimisation_barrier(shifted) - rounding_and_bias<T>,
            NETBAKE_BIT_CAST(V, NETBAKE_BIT_CAST(bits_of<V>, shifted) << (sizeof(T) == 4 ? 23 : 52))};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
