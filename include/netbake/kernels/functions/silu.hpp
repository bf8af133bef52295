// The sigmoid linear unit, also called swish.
#ifndef NETBAKE_KERNELS_FUNCTIONS_SILU_HPP
#define NETBAKE_KERNELS_FUNCTIONS_SILU_HPP

#include "logsig.hpp"
#include "silu_slope.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// s * logsig(s)
struct silu {
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
#if defined(__clang__)
        // Under -ffast-math, Clang would multiply before it divides, and overflow.
#pragma clang fp reassociate(off)
#endif
        // The limit keeps minus infinity from meeting a zero.
        return at_least(double{lowest_exponent<T>}, s) * logsig::value(s);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return silu_slope(s);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>
#include <netbake/kernels/functions/hidden_silu.hpp>
#include <netbake/kernels/functions/rough_silu.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct silu : defaults {
    static constexpr std::string_view name = "silu";
    static constexpr double lowest = -0.27847;  // at s = -1.278
    static constexpr double cycles = 6;
    static constexpr bool is_ramp = true;
    static constexpr bool is_rectifier = true;
    static constexpr auto formula = NETBAKE_FORMULA(silu);
    static constexpr auto hidden_formula = NETBAKE_FORMULA(hidden_silu);
    static constexpr bool hidden_formula_loses_tail = true;
    static constexpr auto rough_formula = NETBAKE_FORMULA(rough_silu);
};

}  // namespace netbake::definitions::NETBAKE_TARGET

#endif
