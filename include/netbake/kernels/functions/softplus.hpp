// Softplus, a smooth relu.
#ifndef NETBAKE_KERNELS_FUNCTIONS_SOFTPLUS_HPP
#define NETBAKE_KERNELS_FUNCTIONS_SOFTPLUS_HPP

#include "logsig.hpp"
#include "magnitude.hpp"
#include "twice_atanh.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// ln(1 + e^s) = max(s, 0) + ln(1 + t) with t = e^-|s|, and ln(1 + t) = 2 atanh(t / (2 + t)).
struct softplus {
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const auto t = split_exponential(at_least(double{lowest_exponent<T>}, -magnitude(s)));
        const V above = t.scale * (t.even + t.odd);
        const V below = t.even - t.odd;
        return twice_atanh(above / (T(2) * below + above)) + at_least(0, s);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return logsig::value(s);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>
#include <netbake/kernels/functions/hidden_softplus.hpp>
#include <netbake/kernels/functions/rough_softplus.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct softplus : defaults {
    static constexpr std::string_view name = "softplus";
    static constexpr double lowest = 0;
    static constexpr double cycles = 10;
    static constexpr bool is_ramp = true;
    static constexpr bool is_rectifier = true;
    static constexpr auto formula = NETBAKE_FORMULA(softplus);
    static constexpr auto hidden_formula = NETBAKE_FORMULA(hidden_softplus);
    static constexpr bool hidden_formula_loses_tail = true;
    static constexpr auto rough_formula = NETBAKE_FORMULA(rough_softplus);
};

}  // namespace netbake::definitions::NETBAKE_TARGET

#endif
