// The rough form of tansig. rough_ratio.hpp says what that is.
#ifndef NETBAKE_KERNELS_FUNCTIONS_ROUGH_TANSIG_HPP
#define NETBAKE_KERNELS_FUNCTIONS_ROUGH_TANSIG_HPP

#include "rough_tanh.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

struct rough_tansig {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return rough_tanh<1>(s);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return 1.F - a * a;
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
