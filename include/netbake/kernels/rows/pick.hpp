#pragma once

/// The step that takes values from a row in another order.

#include "../tiles.hpp"
#include "padding.hpp"
#include "read.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Stores the operand's values at these positions. They are left open to the compiler, which makes shuffles of them.
template <class Pass, size_t Width, class In, class Buffer, class T = typename Pass::number>
NETBAKE_INLINE constexpr auto pick(Pass pass, const std::uint32_t (&positions)[Width], In in, Buffer& out) noexcept {
    for (size_t r = 0; r < pass.rows(); ++r) {
        clear_last_vector<Width, Pass>(out.data + r * Buffer::stride);
        for_each_item<Width, 8>([&](size_t i) NETBAKE_INLINE {
            out.data[r * Buffer::stride + i] = read_at<T>(in, r, size_t{positions[i]});
        });
    }
    return row_view<T, Width, Buffer::stride, true>{out.data};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
