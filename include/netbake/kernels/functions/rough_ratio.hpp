// The one form of all rough activations, which a tolerance may put in place of the exact ones. They are for float
// alone, and within 0.003 of the exact ones. Each has its coefficients from a minimax fit of its absolute error.
#ifndef NETBAKE_KERNELS_FUNCTIONS_ROUGH_RATIO_HPP
#define NETBAKE_KERNELS_FUNCTIONS_ROUGH_RATIO_HPP

#include "../vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// x (a + b z) / (c + d z + z^2)
template <class V>
NETBAKE_INLINE constexpr V rough_ratio(V x, V z, float a, float b, float c, float d) noexcept {
    const V above = x * (z * b + a);
    const V below = (z + d) * z + c;
#if NETBAKE_VECTOR_BYTES == 64
    if constexpr (lanes_in<V> > 1) {
        // A reciprocal of 14 bits is enough, and far quicker than a division.
        V reciprocal = below;
        [&]() NETBAKE_INLINE { __asm__("vrcp14ps %0, %0" : "+v"(reciprocal)); }();
        return above * reciprocal;
    }
#endif
    return above / below;
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
