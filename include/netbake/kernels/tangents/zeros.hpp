#pragma once

/// The tangents of something that no input moves.

#include "../rows/fill.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <size_t Width, class Pass, class Buffer>
NETBAKE_INLINE constexpr auto zero_rows(Pass pass, Buffer& out) noexcept {
    using V = vec<typename Pass::number, row_lanes<Pass, Width>>;
    const auto no_survey = [](size_t) NETBAKE_INLINE { return 0; };
    return fill_rows<Width, V>(pass, out, no_survey, [](size_t, auto, int) NETBAKE_INLINE { return V{}; });
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
