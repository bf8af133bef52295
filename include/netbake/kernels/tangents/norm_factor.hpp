#pragma once

/// What the derivative of a norm needs from the values.

#include "../rows/norm.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Fills each row with 1 / sqrt(variance + epsilon).
template <bool Centres, class Pass, class In, class Buffer, class T = typename Pass::number>
NETBAKE_INLINE constexpr auto norm_factor(Pass pass, typename Pass::number epsilon, In in, Buffer& out) noexcept {
    using V = vec<T, row_lanes<Pass, In::width>>;
    const auto factor = [&](size_t r) NETBAKE_INLINE {
        const row_moments<T> found = safe_moments<Centres, vec<T, reading_lanes<Pass, In>>>(in, r, epsilon);
        return reciprocal_root(found.variance) * found.scale;
    };
    return fill_rows<In::width, V>(pass, out, factor, [](size_t, auto, T found) NETBAKE_INLINE { return found - V{}; });
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
