// The hyperbolic tangent in float, which needs no exponential. tansig.hpp has its definition.
#ifndef NETBAKE_KERNELS_FUNCTIONS_FLOAT_TANSIG_HPP
#define NETBAKE_KERNELS_FUNCTIONS_FLOAT_TANSIG_HPP

#include "../clamp.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// tanh(s) as a ratio of polynomials: a minimax fit (Remez exchange) of the relative error, which is 1.1e-8 before
/// rounding. Where tanh is 1 in float the ratio passes 1, so it is clamped.
struct float_tansig {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const V x = clamped(s, -11, 11);
        const V z = x * x;
        const V above =
            (((z * 1.451930694e-8F + 2.142582643e-5F) * z + 0.003544505397F) * z + 0.1342204621F) * (z * x) + x;
        const V below = (((z * 8.245587992e-7F + 0.0003366084335F) * z + 0.02606253118F) * z + 0.4675537313F) * z + 1.F;
        return clamped(above / below, -1, 1);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return 1.F - a * a;
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
