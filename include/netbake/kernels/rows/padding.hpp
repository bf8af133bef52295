#pragma once

/// For steps that write a row in pieces, and so would leave its padding as they found it.

#include "pass.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Clears a row's last vector. What the stack held there could be subnormal numbers, which slow the next step down.
template <size_t Width, class Pass, class T>
NETBAKE_INLINE constexpr void clear_last_vector(T* row) noexcept {
    constexpr size_t lanes = row_lanes<Pass, Width>;
    if constexpr (Width % lanes != 0) store(row + Width / lanes * lanes, vec<T, lanes>{});
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
