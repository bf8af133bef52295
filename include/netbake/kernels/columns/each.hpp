#pragma once

/// The step that treats each value by itself, in a pass by columns. rows/each.hpp says what it does.

#include "pass.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The vector of column i that starts r rows into a tile. The tile starts at row `top`.
template <class Pass, class T, size_t Width>
NETBAKE_INLINE inline vec<T> read_column(column_view<T, Width> in, size_t i, size_t top, size_t r) noexcept {
    return load<vec<T>>(in.data + top * Width + i * Pass::height + r);
}

/// A row of constants is the same all down each column.
template <class Pass, class T, size_t Width>
NETBAKE_INLINE inline vec<T> read_column(row_view<T, Width, 0> constants, size_t i, size_t /*top*/,
                                         size_t /*r*/) noexcept {
    return constants.data[i] - vec<T>{};
}

template <class T, size_t Vectors, size_t MostTiles, class Formula, class Buffer, class In, class... More>
NETBAKE_INLINE inline auto each(column_pass<T, Vectors, MostTiles> pass, Formula formula, Buffer& out, In in,
                                More... more) noexcept {
    using Pass = decltype(pass);
    for (size_t i = 0; i < In::width; ++i) {
        for (size_t top = 0; top < pass.rows(); top += Pass::height) {
            NETBAKE_UNROLL
            for (size_t r = 0; r < Pass::height; r += native_lanes<T>) {
                const vec<T> values =
                    formula.value(read_column<Pass>(in, i, top, r), read_column<Pass>(more, i, top, r)...);
                store(out.data + top * In::width + i * Pass::height + r, values);
            }
        }
    }
    return column_view<T, In::width>{out.data};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
