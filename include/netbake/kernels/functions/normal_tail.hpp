// The tail of the normal distribution, for gelu and erf.
#ifndef NETBAKE_KERNELS_FUNCTIONS_NORMAL_TAIL_HPP
#define NETBAKE_KERNELS_FUNCTIONS_NORMAL_TAIL_HPP

#include "../compare.hpp"
#include "magnitude.hpp"
#include "polynomial.hpp"
#include "split_exponential.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// |s|, limited to where e^(-s^2 / 2) becomes 0.
template <class V>
NETBAKE_INLINE constexpr V tail_distance(V s) noexcept {
    return at_most(sizeof(lane<V>) == 4 ? 13.26 : 37.65, magnitude(s));
}

/// The probability that a standard normal variable exceeds x, which is a tail_distance.
///
/// It is e^(-x^2 / 2) times a ratio of polynomials. The ratio is a minimax fit (Remez exchange) of the relative error
/// over all distances, held at 1/2 for x = 0. That error is 8.8e-9 in float and 6.3e-17 in double, before rounding.
template <class V, class T = lane<V>>
NETBAKE_INLINE constexpr V normal_tail(V x) noexcept {
    const auto e = split_exponential(x * x * T(-0.5));
    const V above = sizeof(T) == 4
                        ? polynomial(x, 0.003968739259, 0.03964730516, 0.1803211686, 0.434376644, 0.5)
                        : polynomial(x, 1.36816032866819132e-6, 3.686115058616869e-5, 0.000486096697743640888,
                                     0.00405946999597387547, 0.0234820440340995058, 0.0972402032666001816,
                                     0.288310325328051606, 0.592615859151792419, 0.773887259797558426, 0.5);
    const V below =
        sizeof(T) == 4
            ? polynomial(x, 0.00994800093, 0.09938883888, 0.4617739525, 1.190423836, 1.666638085, 1.0)
            : polynomial(x, 3.42946936407999177e-6, 9.23972022923145886e-5, 0.00122189319635372443,
                         0.0102679794620263258, 0.0600723607673042388, 0.253735818363591405, 0.779145192623901139,
                         1.70978138914330131, 2.55679688346042647, 2.34565908039797601, 1.0);
    return (e.even + e.odd) * above / ((e.even - e.odd) * below) * e.scale;
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
