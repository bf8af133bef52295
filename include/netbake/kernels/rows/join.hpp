#pragma once

/// The step that puts two rows end to end.

#include "padding.hpp"
#include "read.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <class Pass, class First, class Second, class Buffer, class T = typename Pass::number>
NETBAKE_INLINE constexpr auto join(Pass pass, First first, Second second, Buffer& out) noexcept {
    for (size_t r = 0; r < pass.rows(); ++r) {
        T* const row = out.data + r * Buffer::stride;
        clear_last_vector<First::width + Second::width, Pass>(row);
        for_each_piece<T, Pass::lanes, First::width>(
            [&](auto v, size_t i) NETBAKE_INLINE { store(row + i, read_at<decltype(v)>(first, r, i)); });
        for_each_piece<T, Pass::lanes, Second::width>([&](auto v, size_t i) NETBAKE_INLINE {
            store(row + First::width + i, read_at<decltype(v)>(second, r, i));
        });
    }
    return row_view<T, First::width + Second::width, Buffer::stride, true>{out.data};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
