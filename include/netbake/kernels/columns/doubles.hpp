#pragma once

/// The two ends of a network that computes in float for a caller who has doubles, in a pass by columns.

#include "../rows/doubles.hpp"
#include "pass.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <size_t Width, size_t Vectors, size_t MostTiles, class Buffer>
NETBAKE_INLINE inline auto read_doubles(column_pass<float, Vectors, MostTiles> pass, const double* x,
                                        Buffer& out) noexcept {
    constexpr size_t lanes = native_lanes<float>;
    float rows[Width * lanes];
    for (size_t r = 0; r < pass.rows(); r += lanes) {
        convert_numbers<Width * lanes, lanes>(x + r * Width, rows);
        rows_to_columns<Width>(rows, out.data + pass.template place<Width>(r), pass.height);
    }
    return column_view<float, Width>{out.data};
}

template <class Pass, size_t Width>
NETBAKE_INLINE inline void write_doubles(Pass pass, column_view<float, Width> in, double* y) noexcept {
    constexpr size_t lanes = native_lanes<float>;
    float rows[Width * lanes];
    for (size_t r = 0; r < pass.rows(); r += lanes) {
        columns_to_rows<Width>(in.data + Pass::template place<Width>(r), Pass::height, rows);
        convert_numbers<Width * lanes, lanes>(rows, y + r * Width);
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
