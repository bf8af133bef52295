// A primitive of the formulas: the first step of a logarithm.
#pragma once

#include "../bits.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// x = fraction * 2^exponent
template <class V>
struct binary_parts {
    V fraction;  ///< at least 1, and below 2
    V exponent;  ///< a whole number
};

/// Takes a positive, finite number that is not subnormal. The parts of any other are finite, but mean nothing.
template <class V, class T = lane<V>, class Bits = bits_of<V>>
NETBAKE_INLINE constexpr binary_parts<V> split_binary(V x) noexcept {
    constexpr int fraction_width = sizeof(T) == 4 ? 23 : 52;
    constexpr T bias = sizeof(T) == 4 ? 127 : 1023;
    constexpr auto lowest_exponent_bit = lane<Bits>{1} << fraction_width;
    // The low bits of this number count in ones, so it turns an integer that is put there into a floating-point one.
    constexpr T carrier = static_cast<T>(lowest_exponent_bit);

    const Bits bits = bit_cast<Bits>(x);
    const Bits fraction = (bits & (lowest_exponent_bit - 1)) | bit_cast<lane<Bits>>(T(1));
    const Bits exponent = (bits >> fraction_width) | bit_cast<lane<Bits>>(carrier);
    return {bit_cast<V>(fraction), bit_cast<V>(exponent) - (carrier + bias)};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
