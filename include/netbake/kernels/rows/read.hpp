#ifndef NETBAKE_KERNELS_ROWS_READ_HPP
#define NETBAKE_KERNELS_ROWS_READ_HPP

/// Reading a row one vector at a time, without touching memory beyond it.

#include "pass.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The lanes in which to read some rows. Without padding, a row must fill them, so that its last vector can overlap.
template <class Pass, class In, bool Padded = In::is_padded>
inline constexpr size_t reading_lanes = row_lanes<Pass, (Padded ? In::width : In::width / 2 + 1)>;

/// Calls f(i) for each vector of a row. The last i is a size_constant, which tells `read_at` that the row ends there.
template <size_t Lanes, size_t Width, size_t MostUnrolled = 8, class F>
NETBAKE_INLINE constexpr void for_each_vector(F f) noexcept {
    constexpr size_t last = (Width - 1) / Lanes * Lanes;
    if constexpr (last < MostUnrolled * Lanes) {
        NETBAKE_UNROLL
        for (size_t i = 0; i != last; i += Lanes) f(i);
    } else {
        NETBAKE_UNROLL_BY_4
        for (size_t i = 0; i != last; i += Lanes) f(i);
    }
    f(size_constant<last>{});
}

/// The last Count values before `end`, then zeros.
template <class V, size_t Count, class In, class T, size_t... K>
NETBAKE_INLINE inline V read_last(const T* end, std::index_sequence<K...>) noexcept {
    if constexpr (In::is_padded) {
        const auto exists = V{K...} < T{Count};
        return reinterpret_cast<V>(reinterpret_cast<decltype(+exists)>(load<V>(end - Count)) & exists);
    } else if constexpr (In::width > lanes_in<V>) {
        const V overlapping = load<V>(end - lanes_in<V>);
        return V{(K < Count ? overlapping[lanes_in<V> - Count + K % Count] : T{})...};
    } else {
        return V{(K < Count ? (end - Count)[K] : T{})...};
    }
}

/// The values of row r from i on, with zeros beyond its end.
template <class V, class In, class Index>
NETBAKE_INLINE constexpr V read_at(In in, size_t r, Index i) noexcept {
    if constexpr (std::is_integral_v<Index> || In::width % lanes_in<V> == 0) {
        return load<V>(in.data + r * In::stride + i);
    } else {
        return read_last<V, In::width % lanes_in<V>, In>(in.data + r * In::stride + In::width, lane_numbers<V>{});
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
