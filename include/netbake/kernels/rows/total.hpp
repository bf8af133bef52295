#ifndef NETBAKE_KERNELS_ROWS_TOTAL_HPP
#define NETBAKE_KERNELS_ROWS_TOTAL_HPP

/// The sum along a row, as one number.

#include "../shuffle.hpp"
#include "sum.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Adds up term(i) for each vector V of a row. A term must be zero beyond the row's end.
template <size_t Width, class V, class Term>
NETBAKE_INLINE constexpr lane<V> total_of(Term term) noexcept {
    return first_lane(sum_over<Width>(-V{}, [&](V sum, auto i) NETBAKE_INLINE { return sum + term(i); }));
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
