#pragma once

/// A scaling, as a formula for `each`.

#include "vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The offset comes before the gain, to keep the digits of an x that is far from zero.
struct scaling {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V x, V offset, V gain, V shift) noexcept {
        return (x - offset) * gain + shift;
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
