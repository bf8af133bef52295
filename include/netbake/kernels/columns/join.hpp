#pragma once

/// The step that puts two rows end to end, in a pass by columns.

#include "copy_column.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <class Pass, class T, size_t First, size_t Second, class Buffer>
NETBAKE_INLINE inline auto join(Pass pass, column_view<T, First> first, column_view<T, Second> second,
                                Buffer& out) noexcept {
    for (size_t i = 0; i < First; ++i) copy_column<First + Second>(pass, first, i, out.data, i);
    for (size_t i = 0; i < Second; ++i) copy_column<First + Second>(pass, second, i, out.data, First + i);
    return column_view<T, First + Second>{out.data};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
