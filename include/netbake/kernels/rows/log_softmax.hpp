#pragma once

/// The logarithm of softmax, computed without the small probabilities that would underflow.

#include "../functions/exponential.hpp"
#include "../functions/logarithm.hpp"
#include "peak.hpp"
#include "total.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Stores x - ln(the row's sum of e^x).
template <class Pass, class In, class Buffer>
NETBAKE_INLINE constexpr auto log_softmax(Pass pass, In in, Buffer& out) noexcept {
    using T = typename Pass::number;
    using V = vec<T, reading_lanes<Pass, In>>;
    for (size_t r = 0; r < pass.rows(); ++r) {
        const V peak = row_peak<V>(in, r);
        const auto shifted = [&](auto i) NETBAKE_INLINE { return below_peak(read_or(in, r, i, peak), peak); };
        const T total = total_of<In::width, V>([&](auto i) NETBAKE_INLINE {
            return within_row<In::width>(exponential(shifted(i)), i, V{}, lane_numbers<V>{});
        });
        const T log_total = logarithm(total);
        for_each_vector<lanes_in<V>, In::width>(
            [&](auto i) NETBAKE_INLINE { store(out.data + r * Buffer::stride + i, shifted(i) - log_total); });
    }
    return row_view<T, In::width, Buffer::stride, true>{out.data};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
