// The Gaussian error linear unit, in Hendrycks and Gimpel's approximation by tanh.
#pragma once

#include "logsig.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// s (1 + tanh(u)) / 2 = s logsig(2 u), with u = sqrt(2 / pi) (s + 0.044715 s^3).
struct gelu_tanh {
    static constexpr double linear = 1.5957691216057308;  ///< 2 sqrt(2 / pi)
    static constexpr double cubic = 0.07135481627260025;  ///< 0.044715 times that
    static constexpr int reach = 22;                      ///< from here on, the gate is 0 or 1 even in double

    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V gate_at(V x) noexcept {
        return logsig::value(x * (x * x * T(cubic) + T(linear)));
    }
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return at_least(-reach, s) * gate_at(clamped(s, -reach, reach));
    }
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        const V x = clamped(s, -reach, reach);
        const V gate = gate_at(x);
        return gate * (T(1) + x * (T(1) - gate) * (x * x * T(3 * cubic) + T(linear)));
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct gelu_tanh : defaults {
    static constexpr std::string_view name = "gelu_tanh";
    static constexpr double lowest = -0.17005;  // at s = -0.752
    static constexpr double cycles = 8;
    static constexpr bool is_ramp = true;
    static constexpr auto formula = NETBAKE_FORMULA(gelu_tanh);
};

}  // namespace netbake::definitions::NETBAKE_TARGET
