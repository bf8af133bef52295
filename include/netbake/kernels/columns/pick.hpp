#pragma once

/// The step that takes values from a row in another order, in a pass by columns. There it copies whole columns.

#include "copy_column.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <class Pass, size_t Width, class T, size_t Inputs, class Buffer>
NETBAKE_INLINE inline auto pick(Pass pass, const std::uint32_t (&positions)[Width], column_view<T, Inputs> in,
                                Buffer& out) noexcept {
    for (size_t i = 0; i < Width; ++i) copy_column<Width>(pass, in, positions[i], out.data, i);
    return column_view<T, Width>{out.data};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
