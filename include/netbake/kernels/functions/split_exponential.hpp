// The exponential as a ratio, for formulas that can merge its division with their own.
#ifndef NETBAKE_KERNELS_FUNCTIONS_SPLIT_EXPONENTIAL_HPP
#define NETBAKE_KERNELS_FUNCTIONS_SPLIT_EXPONENTIAL_HPP

#include "power_of_two.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// From here down, e^x is taken as exactly 0, because subnormal numbers are slow.
template <class T>
inline constexpr T lowest_exponent = sizeof(T) == 4 ? -88 : -709;

/// ln 2 in two parts (Cody and Waite). The first is so short that its product with an exponent is exact.
template <class T>
inline constexpr T ln2_head = static_cast<T>(sizeof(T) == 4 ? 0.693145751953125 : 0.6931471803691238);

template <class T>
inline constexpr T ln2_rest = static_cast<T>(sizeof(T) == 4 ? 1.4286068203094173e-6 : 1.9082149292705877e-10);

/// e^x = scale * (even + odd) / (even - odd)
template <class V>
struct exponential_parts {
    V scale;  ///< a power of two
    V even;
    V odd;
};

/// Takes x from lowest_exponent to its opposite.
///
/// With x = n ln 2 + r, the ratio stands for e^r. Its polynomials are a minimax fit of the relative error for |r| up
/// to (ln 2) / 2, which is then 2.3e-10 in float and 1.9e-18 in double, before rounding.
template <class V, class T = lane<V>>
NETBAKE_INLINE constexpr exponential_parts<V> split_exponential(V x) noexcept {
#if defined(__clang__)
    // Under -ffast-math, Clang would add the two parts of ln 2 first.
#pragma clang fp reassociate(off)
#endif
    const power_of_two<V> nearest = power_of_two_near(x);
    const V r = x - nearest.exponent * ln2_head<T> - nearest.exponent * ln2_rest<T>;
    const V z = r * r;
    // One statement, because each spends some of the budget for constant evaluation.
    return {nearest.power,
            sizeof(T) == 4 ? z * T(0.09998005439) + T(1)
                           : (z * T(0.000991770140613409232) + T(0.111108177243203542)) * z + T(1),
            r * (sizeof(T) == 4 ? z * T(0.008323391249) + T(0.5)
                                : (z * T(0.0000330443517815412585) + T(0.0138874219549358243)) * z + T(0.5))};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
