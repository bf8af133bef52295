#ifndef NETBAKE_KERNELS_BELOW_PEAK_HPP
#define NETBAKE_KERNELS_BELOW_PEAK_HPP

/// The first step of a softmax, which keeps its exponentials from overflowing.

#include "compare.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// x - peak, where the peak is the largest x. An infinite peak is 0 from itself, so that a softmax reaches its limit.
template <class V>
NETBAKE_INLINE constexpr V below_peak(V x, V peak) noexcept {
    if constexpr (lanes_in<V> == 1) {
        return x == peak ? V{} : x - peak;  // constant evaluation refuses to subtract infinities
    } else {
        return choose(x == peak, V{}, x - peak);
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
