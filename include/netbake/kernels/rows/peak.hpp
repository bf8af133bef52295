#ifndef NETBAKE_KERNELS_ROWS_PEAK_HPP
#define NETBAKE_KERNELS_ROWS_PEAK_HPP

/// The largest value in a row.

#include "../below_peak.hpp"
#include "../shuffle.hpp"
#include "fill.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The values of row r from i on, and `other` beyond its end.
template <class V, class In, class Index>
NETBAKE_INLINE constexpr V read_or(In in, size_t r, Index i, V other) noexcept {
    const std::conditional_t<In::is_padded, size_t, Index> place = i;  // padding need not be cleared first
    return within_row<In::width>(read_at<V>(in, r, place), i, other, lane_numbers<V>{});
}

/// In every lane.
template <class V, class In>
NETBAKE_INLINE constexpr V row_peak(In in, size_t r) noexcept {
    constexpr size_t last = (In::width - 1) / lanes_in<V> * lanes_in<V>;
    V peak = read_or(in, r, size_constant<last>{}, in.data[r * In::stride] - V{});
    for (size_t i = 0; i != last; i += lanes_in<V>) peak = lane_max(peak, read_at<V>(in, r, i));
    return across_lanes(peak, [&](V a, V b) NETBAKE_INLINE { return lane_max(a, b); }, lane_numbers<V>{});
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
