// The series behind the logarithms: ln((1 + u) / (1 - u)) = 2 atanh(u).
#ifndef NETBAKE_KERNELS_FUNCTIONS_TWICE_ATANH_HPP
#define NETBAKE_KERNELS_FUNCTIONS_TWICE_ATANH_HPP

#include "polynomial.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Takes |u| up to 1/3. The polynomials in u^2 are minimax fits (Remez exchange) of the relative error there, with the
/// constant term held at 2. That error is 4.5e-9 in float and 1.3e-18 in double, before rounding.
template <class V>
NETBAKE_INLINE constexpr V twice_atanh(V u) noexcept {
    if constexpr (sizeof(lane<V>) == 4) {
        return u * polynomial(u * u, 0.2801197704, 0.2800180628, 0.4002152729, 0.6666641628, 2.0);
    } else {
        return u * polynomial(u * u, 0.170077215209025688, 0.0834608758342012131, 0.121046849658342723,
                              0.133011548630064286, 0.153865457904904315, 0.181817446038008313, 0.222222239500390164,
                              0.285714285481763739, 0.400000000001546803, 0.666666666666663104, 2.0);
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
