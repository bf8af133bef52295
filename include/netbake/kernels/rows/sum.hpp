#ifndef NETBAKE_KERNELS_ROWS_SUM_HPP
#define NETBAKE_KERNELS_ROWS_SUM_HPP

/// The sum along a row.

#include "../block_sum.hpp"
#include "read.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Runs sum = add(sum, i) for each vector of a row, and gives the `block_sum`. Four sums take turns, so that none waits
/// for the one before. Adding -0 changes nothing, so the compiler drops those that a short row does not use.
template <size_t Width, class V, class Add>
NETBAKE_INLINE constexpr auto sum_over(V first, Add add) noexcept {
    V sums[4]{first, -V{}, -V{}, -V{}};
    for_each_vector<lanes_in<V>, Width, 32>([&](auto i) NETBAKE_INLINE {
        const V newest = add(sums[0], i);
        NETBAKE_UNROLL
        for (size_t k = 0; k < 4; ++k) sums[k] = k < 3 ? sums[k + 1] : newest;
    });
    return block_sum((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
