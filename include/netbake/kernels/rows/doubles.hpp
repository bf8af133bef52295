#pragma once

/// The two ends of a network that computes in float for a caller who has doubles.

#include "../convert.hpp"
#include "padding.hpp"
#include "read.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Converts exactly Count numbers. A vector of doubles has half the lanes, and floats need at least four.
template <size_t Count, size_t FloatLanes, class From, class To>
NETBAKE_INLINE constexpr void convert_numbers(const From* from, To* to) noexcept {
    for_each_piece<float, (FloatLanes > 4 ? FloatLanes / 2 : 1), Count>([&](auto v, size_t i) NETBAKE_INLINE {
        constexpr size_t lanes = lanes_in<decltype(v)>;
        store(to + i, convert_lanes<vec<To, lanes>>(load<vec<From, lanes>>(from + i)));
    });
}

template <size_t Width, class Pass, class Buffer>
NETBAKE_INLINE constexpr auto read_doubles(Pass pass, const double* x, Buffer& out) noexcept {
    using Given = row_view<double, Width>;
    constexpr size_t lanes = reading_lanes<row_pass<double, divide_up(Pass::lanes, 2)>, Given>;
    for (size_t r = 0; r < pass.rows(); ++r) {
        clear_last_vector<Width, Pass>(out.data + r * Buffer::stride);
        for_each_vector<lanes, Width>([&](auto i) NETBAKE_INLINE {
            const auto given = read_at<vec<double, lanes>>(Given{x}, r, i);
            store(out.data + r * Buffer::stride + i, convert_lanes<vec<float, lanes>>(given));
        });
    }
    return row_view<float, Width, Buffer::stride, true>{out.data};
}

template <class Pass, class In>
NETBAKE_INLINE constexpr void write_doubles(Pass pass, In in, double* y) noexcept {
    for (size_t r = 0; r < pass.rows(); ++r) {
        convert_numbers<In::width, Pass::lanes>(in.data + r * In::stride, y + r * In::width);
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
