// The exponential where it cannot overflow, as in a softmax. natural_exp.hpp takes any number.
#ifndef NETBAKE_KERNELS_FUNCTIONS_EXPONENTIAL_HPP
#define NETBAKE_KERNELS_FUNCTIONS_EXPONENTIAL_HPP

#include "../compare.hpp"
#include "split_exponential.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// e^x, for x from minus infinity up to 88 (709 in double).
template <class V>
NETBAKE_INLINE constexpr V exponential(V x) noexcept {
    const auto e = split_exponential(at_least(double{lowest_exponent<lane<V>>}, x));
    return e.scale * (e.even + e.odd) / (e.even - e.odd);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
