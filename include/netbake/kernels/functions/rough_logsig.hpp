// The rough form of logsig. rough_ratio.hpp says what that is.
#ifndef NETBAKE_KERNELS_FUNCTIONS_ROUGH_LOGSIG_HPP
#define NETBAKE_KERNELS_FUNCTIONS_ROUGH_LOGSIG_HPP

#include "rough_tanh.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

struct rough_logsig {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return rough_tanh<2, 2>(s) + 0.5F;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return a * (1.F - a);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
