// A formula as a step of a network.
#pragma once

#include "vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// A function or an activation as a step of its own.
template <class Function>
struct applying {
    static constexpr bool keeps_slopes = false;
    Function function{};

    template <class V, class Read>
    NETBAKE_INLINE constexpr V value(V x, Read /*read*/) const noexcept {
        return function.value(x);
    }
    template <class V, class Read>
    NETBAKE_INLINE constexpr V slope(V x, Read /*read*/) const noexcept {
        return function.slope(x, function.value(x));
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
