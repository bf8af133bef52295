// The Gaussian error linear unit, in its exact form.
#ifndef NETBAKE_KERNELS_FUNCTIONS_GELU_HPP
#define NETBAKE_KERNELS_FUNCTIONS_GELU_HPP

#include "gelu_slope.hpp"
#include "normal_tail.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// s times the normal distribution's integral up to s.
struct gelu {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const V x = tail_distance(s);
        return at_least(0, s) - x * normal_tail(x);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return gelu_slope(s);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>
#include <netbake/kernels/functions/hidden_gelu.hpp>
#include <netbake/kernels/functions/rough_gelu.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct gelu : defaults {
    static constexpr std::string_view name = "gelu";
    static constexpr double lowest = -0.16998;  // at s = -0.752
    static constexpr double cycles = 10;
    static constexpr bool is_ramp = true;
    static constexpr bool is_rectifier = true;
    static constexpr auto formula = NETBAKE_FORMULA(gelu);
    static constexpr auto hidden_formula = NETBAKE_FORMULA(hidden_gelu);
    static constexpr bool hidden_formula_loses_tail = true;
    static constexpr auto rough_formula = NETBAKE_FORMULA(rough_gelu);
};

}  // namespace netbake::definitions::NETBAKE_TARGET

#endif
