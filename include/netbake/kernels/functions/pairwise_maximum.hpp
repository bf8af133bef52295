// The larger of two values. definition.hpp says what a pairing provides.
#pragma once

#include "../compare.hpp"
#include "special_values.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// NaN where either operand is. Where they are equal, the slope is that of the first.
struct pairwise_maximum {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V a, V b) noexcept {
        const V unless_second = choose(a >= b, a, not_a_number(a));
        return choose(a < b, b, unless_second);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V a, V b, V da, V db) noexcept {
        return choose(a < b, db, da);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
