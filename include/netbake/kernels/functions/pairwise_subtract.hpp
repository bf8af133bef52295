// The difference of two values. definition.hpp says what a pairing provides.
#pragma once

#include "../vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

struct pairwise_subtract {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V a, V b) noexcept {
        return a - b;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*a*/, V /*b*/, V da, V db) noexcept {
        return da - db;
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
