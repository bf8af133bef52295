// A primitive of the formulas: rounding to a whole number.
#ifndef NETBAKE_KERNELS_FUNCTIONS_NEAREST_WHOLE_HPP
#define NETBAKE_KERNELS_FUNCTIONS_NEAREST_WHOLE_HPP

#include "../bits.hpp"
#include "../compare.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Takes x below 2^22 in magnitude (2^51 in double). A half may go either way, and a NaN stays.
template <class V, class T = lane<V>>
NETBAKE_INLINE constexpr V nearest_whole(V x) noexcept {
    // A sum this large has no bits left for a fraction.
    constexpr T shift = static_cast<T>(sizeof(T) == 4 ? 0x1.8p23 : 0x1.8p52);
    const V whole = optimisation_barrier(x + shift) - shift;
    // The limit is never reached. It keeps -ffast-math from merging the subtraction with the caller's arithmetic.
    return at_most(double{shift}, whole);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
