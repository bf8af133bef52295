#ifndef NETBAKE_KERNELS_ROWS_FILL_HPP
#define NETBAKE_KERNELS_ROWS_FILL_HPP

/// For steps that first survey a whole row, and then write each of its values.

#include "read.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Keeps the lanes of vector i that lie within a row of Width values, and puts `other` in the rest.
template <size_t Width, class V, class Index, size_t... K>
NETBAKE_INLINE constexpr V within_row(V values, Index /*i*/, [[maybe_unused]] V other,
                                      std::index_sequence<K...>) noexcept {
    if constexpr (std::is_integral_v<Index> || Width % lanes_in<V> == 0) {
        return values;
    } else {
        return V{K...} < lane<V>{Width % lanes_in<V>} ? values : other;
    }
}

/// Stores value(r, i, survey(r)) for each vector i of each row r.
template <size_t Width, class V, class Pass, class Buffer, class Survey, class Value>
NETBAKE_INLINE constexpr auto fill_rows(Pass pass, Buffer& out, Survey survey, Value value) noexcept {
    for (size_t r = 0; r < pass.rows(); ++r) {
        const auto found = survey(r);
        for_each_vector<lanes_in<V>, Width>([&](auto i) NETBAKE_INLINE {
            const V values = value(r, i, found);
            store(out.data + r * Buffer::stride + i, values);
        });
    }
    return row_view<lane<V>, Width, Buffer::stride, true>{out.data};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
