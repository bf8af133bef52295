// The hyperbolic tangent from the exponential, for tansig and bipolar.
#ifndef NETBAKE_KERNELS_FUNCTIONS_SCALED_TANH_HPP
#define NETBAKE_KERNELS_FUNCTIONS_SCALED_TANH_HPP

#include "../compare.hpp"
#include "split_exponential.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// tanh(Gain * s / 2) = (e^x - 1) / (e^x + 1) with x = Gain * s, arranged so that nothing cancels near zero.
template <int Gain>
struct scaled_tanh {
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        // Beyond 40, e^-x is too small to change a double.
        const auto e = split_exponential(clamped(s, T(-40) / Gain, T(40) / Gain) * T(Gain));
        return ((e.scale - T(1)) * e.even + (e.scale + T(1)) * e.odd) /
               ((e.scale + T(1)) * e.even + (e.scale - T(1)) * e.odd);
    }
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return (T(1) - a * a) * (T(Gain) / 2);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
