#pragma once

/// Conversion from one type of number to another.

#include "vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <class To, class From>
NETBAKE_INLINE constexpr To convert_lanes(From from) noexcept {
#if NETBAKE_VECTOR_BYTES
    if constexpr (lanes_in<To> > 1) return __builtin_convertvector(from, To);
#endif
    if constexpr (lanes_in<To> == 1) return static_cast<To>(from);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
