// The sine, which suits periodic and finely detailed targets.
#ifndef NETBAKE_KERNELS_FUNCTIONS_SINE_HPP
#define NETBAKE_KERNELS_FUNCTIONS_SINE_HPP

#include "magnitude.hpp"
#include "nearest_whole.hpp"
#include "polynomial.hpp"
#include "special_values.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// sin(s) = (-1)^n sin(r), where s = n pi + r and n is whole.
///
/// The error is that of rounding for |s| up to 200,000 in float and 1e10 in double. Further out it grows like the gap
/// between neighbouring values of s, and the result stays between -1 and 1.
struct sine {
    template <class V>
    struct reduced {
        V sign;  ///< (-1)^n
        V r;
    };

    /// r may pass pi / 2 a little, because s / pi is rounded.
    static constexpr double reach = 1.6;

    /// Cody and Waite's reduction. Pi is in four parts, of which the first three have 8 bits each (21 in double), so
    /// that their products with n are exact.
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr reduced<V> reduce(V s) noexcept {
        constexpr bool is_float = sizeof(T) == 4;
        constexpr T widest = T(is_float ? 0x3p22 : 0x3p51);  // keeps s / pi within what nearest_whole takes
        const V x = clamped(s, -widest, widest);
        const V n = nearest_whole(x * T(0.3183098861837907));  // 1 / pi
        const V is_odd = magnitude(n - T(2) * nearest_whole(n * T(0.5)));

        // The limits are never reached. They keep -ffast-math from adding the parts of pi together.
        V r = at_most(double{widest}, x - n * T(is_float ? 0x1.92p1 : 0x1.921fbp1));
        r = at_most(double{widest}, r - n * T(is_float ? 0x1.fap-11 : 0x1.5110bp-21));
        r = at_most(double{widest}, r - n * T(is_float ? 0x1.54p-19 : 0x1.18469p-43));
        r = r - n * T(is_float ? 1.984187159361081e-9 : 5.825464112186712e-20);
        return {T(1) - T(2) * is_odd, clamped(r, T(-reach), T(reach))};
    }

    /// Taylor's series, whose term k is r (-r^2)^k / (2 k + 1)!. Within the reach, the first term left out is 9e-10 in
    /// float and 2e-18 in double.
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V series(V r) noexcept {
        const V z = -r * r;
        const V later_terms = sizeof(T) == 4 ? polynomial(z, 1 / 6227020800.0, 1 / 39916800.0, 1 / 362880.0, 1 / 5040.0,
                                                          1 / 120.0, 1 / 6.0)
                                             : polynomial(z, 1 / 51090942171709440000.0, 1 / 121645100408832000.0,
                                                          1 / 355687428096000.0, 1 / 1307674368000.0, 1 / 6227020800.0,
                                                          1 / 39916800.0, 1 / 362880.0, 1 / 5040.0, 1 / 120.0, 1 / 6.0);
        return clamped(r * z * later_terms + r, -1, 1);
    }

    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const reduced<V> angle = reduce(s);
        const auto is_infinite = magnitude(s) > splat<V>(double{largest_finite<T>});
        return choose(is_infinite, not_a_number(s), angle.sign * series(angle.r));
    }

    /// cos(r) = sin(pi / 2 - |r|)
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        const reduced<V> angle = reduce(s);
        return angle.sign * series(T(1.5707963267948966) - magnitude(angle.r));
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct sine : defaults {
    static constexpr std::string_view name = "sin";
    static constexpr std::string_view alias = "sine";
    static constexpr double lowest = -1;
    static constexpr double highest = 1;
    static constexpr double cycles = 12;
    static constexpr double active_range = 4;  // the frequencies on one input are then nearly a Fourier series's
    static constexpr bool is_periodic = true;
    static constexpr auto formula = NETBAKE_FORMULA(sine);
};

}  // namespace netbake::definitions::NETBAKE_TARGET

#endif
