// The larger of two values. definition.hpp says what a pairing provides.
#pragma once

#include "../compare.hpp"
#include "special_values.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// NaN where either operand is.
struct pairwise_maximum {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V a, V b) noexcept {
        const V unless_second = choose(a >= b, a, not_a_number(a));
        return choose(a < b, b, unless_second);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
