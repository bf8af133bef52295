#ifndef NETBAKE_KERNELS_TILES_HPP
#define NETBAKE_KERNELS_TILES_HPP

/// Loops that are cut into tiles. A tile's size is a compile-time constant, so that its sums can live in registers.

#include "vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Calls f(size, first) on tiles that cover Count items. A rest of up to Slack items joins the last whole tile.
template <size_t Count, size_t Size, size_t Slack = 0, class F>
NETBAKE_INLINE constexpr void for_each_tile(F f) noexcept {
    constexpr bool rest_joins = Count > Size && Count % Size != 0 && Count % Size <= Slack;
    constexpr size_t whole = (Count / Size - (rest_joins ? 1 : 0)) * Size;
    if constexpr (whole != 0) {
        for (size_t first = 0; first < whole; first += Size) f(size_constant<Size>{}, first);
    }
    if constexpr (whole != Count) f(size_constant<Count - whole>{}, whole);
}

/// Calls f(k) for each k below Count, unrolled by Size.
template <size_t Count, size_t Size, class F>
NETBAKE_INLINE constexpr void for_each_item(F f) noexcept {
    for_each_tile<Count, Size>([&](auto size, size_t first) NETBAKE_INLINE {
        NETBAKE_UNROLL
        for (size_t k = 0; k < decltype(size)::value; ++k) f(first + k);
    });
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
