#ifndef NETBAKE_KERNELS_ROWS_SOFTMAX_HPP
#define NETBAKE_KERNELS_ROWS_SOFTMAX_HPP

/// Softmax, in a pass by rows.

#include "../functions/exponential.hpp"
#include "peak.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Stores e^x over the row's sum of e^x.
template <class Pass, class In, class Buffer>
NETBAKE_INLINE constexpr auto softmax(Pass pass, In in, Buffer& out) noexcept {
    using T = typename Pass::number;
    using V = vec<T, reading_lanes<Pass, In>>;
    for (size_t r = 0; r < pass.rows(); ++r) {
        T* const y = out.data + r * Buffer::stride;
        const V peak = row_peak<V>(in, r);
        V totals = -V{};
        for_each_vector<lanes_in<V>, In::width>([&](auto i) NETBAKE_INLINE {
            const V x = read_or(in, r, i, in.data[r * In::stride] - V{});
            const V power = within_row<In::width>(exponential(below_peak(x, peak)), i, V{}, lane_numbers<V>{});
            store(y + i, power);
            totals += power;
        });
        const T share = T(1) / lane_sum(totals);
        for_each_vector<lanes_in<V>, In::width>([&](size_t i) NETBAKE_INLINE { store(y + i, load<V>(y + i) * share); });
    }
    return row_view<T, In::width, Buffer::stride, true>{out.data};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
