// The error function.
#pragma once

#include "exponential.hpp"
#include "normal_tail.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// erf(s) = 1 - 2 normal_tail(sqrt(2) s). Near 0 that would cancel, so a series takes over.
struct error_function {
    static constexpr double slope_at_zero = 1.1283791670955126;  ///< 2 / sqrt(pi)
    static constexpr double root_of_two = 1.4142135623730951;

    /// Taylor's series, whose term k is (-x^2)^k / (k! (2 k + 1)). For |x| up to 1/2, the first term left out is
    /// 2.6e-8 in float and 5e-18 in double.
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V series(V x) noexcept {
        const V z = -x * x;
        const V sum = sizeof(T) == 4
                          ? polynomial(z, 1.0 / 1320, 1.0 / 216, 1.0 / 42, 1.0 / 10, 1.0 / 3, 1.0)
                          : polynomial(z, 1.0 / 918086400, 1.0 / 76204800, 1.0 / 6894720, 1.0 / 685440, 1.0 / 75600,
                                       1.0 / 9360, 1.0 / 1320, 1.0 / 216, 1.0 / 42, 1.0 / 10, 1.0 / 3, 1.0);
        return x * (sum * T(slope_at_zero));
    }
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const V size = T(1) - T(2) * normal_tail(tail_distance(s * T(root_of_two)));
        const V far_from_zero = choose(s < V{}, -size, size);
        return choose(magnitude(s) < splat<V>(0.5), series(clamped(s, T(-0.5), T(0.5))), far_from_zero);
    }
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return exponential(-s * s) * T(slope_at_zero);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct erf : defaults {
    static constexpr std::string_view name = "erf";
    static constexpr double lowest = -1;
    static constexpr double highest = 1;
    static constexpr double cycles = 14;
    static constexpr double level_beyond = 3.1;
    static constexpr auto formula = NETBAKE_FORMULA(error_function);
};

}  // namespace netbake::definitions::NETBAKE_TARGET
