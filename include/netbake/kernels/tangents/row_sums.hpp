#ifndef NETBAKE_KERNELS_TANGENTS_ROW_SUMS_HPP
#define NETBAKE_KERNELS_TANGENTS_ROW_SUMS_HPP

/// What the derivatives of softmax and of the norms need, in which every value of a row moves every other.

#include "../rows/fill.hpp"
#include "../rows/total.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Fills each row with `factor` times its sum.
template <class Pass, class In, class Buffer, class T = typename Pass::number>
NETBAKE_INLINE constexpr auto row_sums(Pass pass, typename Pass::number factor, In in, Buffer& out) noexcept {
    using V = vec<T, reading_lanes<Pass, In>>;
    const auto sum = [&](size_t r) NETBAKE_INLINE {
        return factor * total_of<In::width, V>([&](auto i) NETBAKE_INLINE { return read_at<V>(in, r, i); });
    };
    return fill_rows<In::width, V>(pass, out, sum, [](size_t, auto, T found) NETBAKE_INLINE { return found - V{}; });
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
