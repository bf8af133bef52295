// The logarithm of any number.
#pragma once

#include "logarithm.hpp"
#include "special_values.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// ln s. It is minus infinity at 0, and NaN below.
struct natural_log {
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        // A factor of 2^64 lifts a tiny s clear of the subnormal numbers.
        const auto is_tiny = s < splat<V>(0x1p-64);
        const V lifted = s * choose(is_tiny, splat<V>(0x1p64), splat<V>(1));
        const V if_finite = logarithm(lifted) - choose(is_tiny, splat<V>(64 * ln2), V{});
        const V if_positive = choose(s > splat<V>(double{largest_finite<T>}), s, if_finite);
        const V otherwise = choose(s == V{}, -infinity(s), not_a_number(s));
        return choose(s > V{}, if_positive, otherwise);
    }
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return T(1) / s;
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct log : defaults {
    static constexpr std::string_view name = "log";
    static constexpr double cycles = 12;
    static constexpr auto formula = NETBAKE_FORMULA(natural_log);
};

}  // namespace netbake::definitions::NETBAKE_TARGET
