// silu in a hidden layer. definition.hpp says what such a formula gives up.
#ifndef NETBAKE_KERNELS_FUNCTIONS_HIDDEN_SILU_HPP
#define NETBAKE_KERNELS_FUNCTIONS_HIDDEN_SILU_HPP

#include "hidden_logsig.hpp"
#include "silu_slope.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

struct hidden_silu {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        // The gate is 0 before this limit, which keeps minus infinity from meeting it.
        return at_least(-17, s) * hidden_logsig::value(s);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return silu_slope(s);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
