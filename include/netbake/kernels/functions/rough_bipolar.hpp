// The rough form of bipolar. rough_ratio.hpp says what that is.
#ifndef NETBAKE_KERNELS_FUNCTIONS_ROUGH_BIPOLAR_HPP
#define NETBAKE_KERNELS_FUNCTIONS_ROUGH_BIPOLAR_HPP

#include "rough_tanh.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

struct rough_bipolar {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return rough_tanh<2>(s);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return (1.F - a * a) * 0.5F;
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
