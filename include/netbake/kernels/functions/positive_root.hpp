// The square root.
#pragma once

#include "scaled_root.hpp"
#include "special_values.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// sqrt(s). It is NaN below 0.
struct positive_root {
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const scaled_root<V> parts = scaled_root_of(s);
        const V estimate = parts.scaled * parts.inverse_root;
        // One step of Newton's method on the root itself mends the rounding of that product.
        const V root = estimate + (parts.scaled - estimate * estimate) * parts.inverse_root * T(0.5);
        const V if_positive = choose(s > splat<V>(double{largest_finite<T>}), s, root * parts.unit);
        const V otherwise = choose(s == V{}, s, not_a_number(s));
        return choose(s > V{}, if_positive, otherwise);
    }
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return T(0.5) / a;
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct sqrt : defaults {
    static constexpr std::string_view name = "sqrt";
    static constexpr double lowest = 0;
    static constexpr double cycles = 14;
    static constexpr auto formula = NETBAKE_FORMULA(positive_root);
};

}  // namespace netbake::definitions::NETBAKE_TARGET
