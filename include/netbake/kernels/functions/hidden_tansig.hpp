// tansig in a hidden layer. definition.hpp says what such a formula gives up.
#ifndef NETBAKE_KERNELS_FUNCTIONS_HIDDEN_TANSIG_HPP
#define NETBAKE_KERNELS_FUNCTIONS_HIDDEN_TANSIG_HPP

#include "tanh_ratio.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

struct hidden_tansig : tanh_ratio<1> {
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return 1.F - a * a;
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
