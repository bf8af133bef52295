// Polynomials by Horner's rule.
#ifndef NETBAKE_KERNELS_FUNCTIONS_POLYNOMIAL_HPP
#define NETBAKE_KERNELS_FUNCTIONS_POLYNOMIAL_HPP

#include "../vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The coefficient of the highest power comes first.
template <class V, class... Coefficients>
NETBAKE_INLINE constexpr V polynomial(V x, double highest, Coefficients... lower) noexcept {
    V sum = splat<V>(highest);
    ((sum = sum * x + static_cast<lane<V>>(lower)), ...);
    return sum;
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
