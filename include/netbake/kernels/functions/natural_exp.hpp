// The exponential of any number.
#pragma once

#include "exponential.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// e^s, as the square of e^(s / 2). The last product overflows to infinity, or underflows gradually, where e^s does.
struct natural_exp {
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        constexpr double surely_overflows = sizeof(T) == 4 ? 50 : 400;
        const V root = exponential(at_most(surely_overflows, s * T(0.5)));
        return root * root;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return a;
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct exp : defaults {
    static constexpr std::string_view name = "exp";
    static constexpr double lowest = 0;
    static constexpr double cycles = 7;
    static constexpr auto formula = NETBAKE_FORMULA(natural_exp);
};

}  // namespace netbake::definitions::NETBAKE_TARGET
