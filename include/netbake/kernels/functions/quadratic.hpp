// A factor of a polynomial. Factors are computed side by side, where each step of Horner's rule waits for the last, and
// their additions leave the multipliers free.
#ifndef NETBAKE_KERNELS_FUNCTIONS_QUADRATIC_HPP
#define NETBAKE_KERNELS_FUNCTIONS_QUADRATIC_HPP

#include "../vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <class V>
NETBAKE_INLINE constexpr V quadratic(V z, float b, float c) noexcept {
    return (z + b) * z + c;
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
