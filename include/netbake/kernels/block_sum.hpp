#ifndef NETBAKE_KERNELS_BLOCK_SUM_HPP
#define NETBAKE_KERNELS_BLOCK_SUM_HPP

/// The sum of a vector's lanes.

#include "vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// A vector of at most 16 bytes, with the sum of all the lanes in each of its own.
template <class V>
NETBAKE_INLINE constexpr auto block_sum(V v) noexcept {
    if constexpr (sizeof(V) > 16) {
        using half = vec<lane<V>, lanes_in<V> / 2>;
        const char* const bytes = reinterpret_cast<const char*>(&v);
        return block_sum(load<half>(bytes) + load<half>(bytes + sizeof(half)));
    } else {
        if constexpr (lanes_in<V> == 2) v += V{v[1], v[0]};
        if constexpr (lanes_in<V> == 4) v += V{v[1], v[0], v[3], v[2]};
        if constexpr (lanes_in<V> == 4) v += V{v[2], v[3], v[0], v[1]};
        return v;
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
