// Whether one value reaches another. definition.hpp says what a pairing provides.
#pragma once

#include "../compare.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// 1 where a >= b, and otherwise 0.
struct pairwise_greater_or_equal {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V a, V b) noexcept {
        return choose(a >= b, splat<V>(1), V{});
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
