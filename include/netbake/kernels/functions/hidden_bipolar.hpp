// bipolar in a hidden layer. definition.hpp says what such a formula gives up.
#ifndef NETBAKE_KERNELS_FUNCTIONS_HIDDEN_BIPOLAR_HPP
#define NETBAKE_KERNELS_FUNCTIONS_HIDDEN_BIPOLAR_HPP

#include "tanh_ratio.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

struct hidden_bipolar {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return tanh_ratio<2>::value(s) * 2.F;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return (1.F - a * a) * 0.5F;
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
