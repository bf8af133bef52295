#pragma once

/// What picking and joining share in a pass by columns.

#include "pass.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Copies column `from` of every tile to column `to` of a buffer that has Width columns.
template <size_t Width, class Pass, class T, size_t Inputs>
NETBAKE_INLINE inline void copy_column(Pass pass, column_view<T, Inputs> in, size_t from, T* out, size_t to) noexcept {
    for (size_t top = 0; top < pass.rows(); top += Pass::height) {
        NETBAKE_UNROLL
        for (size_t r = 0; r < Pass::height; r += native_lanes<T>) {
            const auto values = load<vec<T>>(in.data + top * Inputs + from * Pass::height + r);
            store(out + top * Width + to * Pass::height + r, values);
        }
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
