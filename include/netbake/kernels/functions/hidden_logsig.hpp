// logsig in a hidden layer. definition.hpp says what such a formula gives up.
#ifndef NETBAKE_KERNELS_FUNCTIONS_HIDDEN_LOGSIG_HPP
#define NETBAKE_KERNELS_FUNCTIONS_HIDDEN_LOGSIG_HPP

#include "tanh_ratio.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// (1 + tanh(s / 2)) / 2
struct hidden_logsig {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return tanh_ratio<2>::value(s) + 0.5F;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return a * (1.F - a);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
