// The sum of two values. definition.hpp says what a pairing provides.
#pragma once

#include "../vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

struct pairwise_add {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V a, V b) noexcept {
        return a + b;
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
