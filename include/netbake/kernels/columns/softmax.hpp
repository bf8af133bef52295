#ifndef NETBAKE_KERNELS_COLUMNS_SOFTMAX_HPP
#define NETBAKE_KERNELS_COLUMNS_SOFTMAX_HPP

/// Softmax, in a pass by columns.

#include "../below_peak.hpp"
#include "../functions/exponential.hpp"
#include "pass.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The softmax of one vector of rows, whose columns are `stride` apart. `out` may be `in`.
template <class V, class T>
NETBAKE_INLINE constexpr void softmax_columns(const T* in, T* out, size_t columns, size_t stride) noexcept {
    V peak = load<V>(in);
    for (size_t i = 1; i < columns; ++i) peak = lane_max(peak, load<V>(in + i * stride));
    V total{};
    for (size_t i = 0; i < columns; ++i) {
        const V power = exponential(below_peak(load<V>(in + i * stride), peak));
        store(out + i * stride, power);
        total += power;
    }
    const V share = T(1) / total;
    for (size_t i = 0; i < columns; ++i) store(out + i * stride, load<V>(out + i * stride) * share);
}

template <class Pass, class T, size_t Width, class Buffer>
NETBAKE_INLINE inline auto softmax(Pass pass, column_view<T, Width> in, Buffer& out) noexcept {
    for (size_t r = 0; r < pass.rows(); r += native_lanes<T>) {
        const size_t first = Pass::template place<Width>(r);
        softmax_columns<vec<T>>(in.data + first, out.data + first, Width, Pass::height);
    }
    return column_view<T, Width>{out.data};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
