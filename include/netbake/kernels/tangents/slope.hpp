#ifndef NETBAKE_KERNELS_TANGENTS_SLOPE_HPP
#define NETBAKE_KERNELS_TANGENTS_SLOPE_HPP

/// A function's slope, as a formula for `each`.

#include "../vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <class Formula>
struct slope_of {
    Formula formula{};

    /// From the function's argument s, and its value a there.
    template <class V>
    NETBAKE_INLINE constexpr V value(V s, V a) const noexcept {
        return formula.slope(s, a);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
