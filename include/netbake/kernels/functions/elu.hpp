// The exponential linear unit.
#ifndef NETBAKE_KERNELS_FUNCTIONS_ELU_HPP
#define NETBAKE_KERNELS_FUNCTIONS_ELU_HPP

#include "../compare.hpp"
#include "split_exponential.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// s on the right of 0, and alpha * (e^s - 1) on the left.
struct elu {
    double alpha = 1;

    template <class V, class T = lane<V>>
    NETBAKE_INLINE constexpr V value(V s) const noexcept {
        // Below -40, e^s is too small to change a double. The 1 is taken from the scale, so nothing cancels near 0.
        const auto e = split_exponential(clamped(s, -40, 0));
        const V less_one = ((e.scale - T(1)) * e.even + (e.scale + T(1)) * e.odd) / (e.even - e.odd);
        return choose(s > V{}, s, less_one * splat<V>(alpha));
    }
    template <class V>
    NETBAKE_INLINE constexpr V slope(V s, V a) const noexcept {
        return choose(s > V{}, splat<V>(1), a + splat<V>(alpha));
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>
#include <netbake/kernels/functions/rough_elu.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct elu : defaults {
    static constexpr std::string_view name = "elu";
    static constexpr double lowest = -1;
    static constexpr double cycles = 6;
    static constexpr bool is_ramp = true;
    static constexpr bool is_rectifier = true;
    static constexpr auto formula = NETBAKE_FORMULA(elu);
    static constexpr auto rough_formula = NETBAKE_FORMULA(rough_elu);
};

}  // namespace netbake::definitions::NETBAKE_TARGET

#endif
