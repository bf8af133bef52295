#pragma once

#include "columns.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// For a network that computes in float, but whose caller has doubles.
template <size_t Count, size_t Lanes, class From, class To>
NETBAKE_INLINE constexpr void convert_numbers(const From* from, To* to) noexcept {
    for_each_piece<float, (Lanes > 4 ? Lanes / 2 : 1), Count>([&](auto v, size_t i) NETBAKE_INLINE {
        constexpr size_t lanes = lanes_in<decltype(v)>;
        store(to + i, convert_lanes<vec<To, lanes>>(load<vec<From, lanes>>(from + i)));
    });
}

template <size_t Width, size_t L, size_t H, size_t M, bool C, class Buffer>
NETBAKE_INLINE constexpr row_view<float, Width, Buffer::stride> read_inputs(row_pass<float, L, H, M, C> pass,
                                                                            const double* x, Buffer& out) noexcept {
    constexpr size_t lanes = filled_lanes<row_pass<double, (L > 1 ? L / 2 : 1)>, Width>;
    for (size_t r = 0; r < pass.rows(); ++r) {
        for_each_vector<lanes, Width>([&](auto i) NETBAKE_INLINE {
            const auto given = read_at<vec<double, lanes>>(row_view<double, Width, Width>{x}, r, i);
            store(out.data + r * Buffer::stride + i, convert_lanes<vec<float, lanes>>(given));
        });
    }
    return {out.data};
}

template <class Pass, size_t Width, size_t Stride, bool Sparse>
NETBAKE_INLINE constexpr void write_outputs(Pass pass, row_view<float, Width, Stride, Sparse> in, double* y) noexcept {
    for (size_t r = 0; r < pass.rows(); ++r) convert_numbers<Width, Pass::lanes>(in.data + r * Stride, y + r * Width);
}

template <size_t Width, size_t Vectors, size_t MostTiles, class Buffer>
NETBAKE_INLINE inline column_view<float, Width> read_inputs(column_pass<float, Vectors, MostTiles> pass,
                                                            const double* x, Buffer& out) noexcept {
    float rows[Width * native_lanes<float>];
    for (size_t r = 0; r < pass.rows(); r += native_lanes<float>) {
        convert_numbers<Width * native_lanes<float>, native_lanes<float>>(x + r * Width, rows);
        rows_to_columns<Width>(rows, out.data + pass.template place<Width>(r), pass.height);
    }
    return {out.data};
}

template <class Pass, size_t Width>
NETBAKE_INLINE inline void write_outputs(Pass pass, column_view<float, Width> in, double* y) noexcept {
    float rows[Width * native_lanes<float>];
    for (size_t r = 0; r < pass.rows(); r += native_lanes<float>) {
        columns_to_rows<Width>(in.data + Pass::template place<Width>(r), Pass::height, rows);
        convert_numbers<Width * native_lanes<float>, native_lanes<float>>(rows, y + r * Width);
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
