#ifndef NETBAKE_KERNELS_ROWS_EACH_HPP
#define NETBAKE_KERNELS_ROWS_EACH_HPP

/// The step that treats each value by itself: an offset, a scaling, a function, its slope, or a pairing of two rows.

#include "read.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Stores formula.value(a, b...) for the operands' values at each place. A Stride of 0 gives every row the same values.
template <class Pass, class Formula, class Buffer, class In, class... More>
NETBAKE_INLINE constexpr auto each(Pass pass, Formula formula, Buffer& out, In in, More... more) noexcept {
    constexpr bool are_padded = (In::is_padded && ... && More::is_padded);
    using V = vec<typename Pass::number, reading_lanes<Pass, In, are_padded>>;
    for (size_t r = 0; r < pass.rows(); ++r) {
        for_each_vector<lanes_in<V>, In::width>([&](auto place) NETBAKE_INLINE {
            const std::conditional_t<are_padded, size_t, decltype(place)> i = place;  // padding need not be cleared
            store(out.data + r * Buffer::stride + i, formula.value(read_at<V>(in, r, i), read_at<V>(more, r, i)...));
        });
    }
    return row_view<lane<V>, In::width, Buffer::stride, true>{out.data};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
