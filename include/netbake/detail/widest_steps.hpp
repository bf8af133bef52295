#pragma once

/// The calls of a baked network, each on the widest vectors that the processor has. kernels/dispatch.hpp chooses.

#include <cstddef>

#include "scaled_steps.hpp"

#define NETBAKE_COPIED_FILE "../detail/wider_copy.hpp"
#define NETBAKE_AVX512_FEATURE "avx512f"  // floating point needs no further one
#pragma push_macro("NETBAKE_VECTOR_BYTES")
#include "../kernels/dispatch.hpp"
#pragma pop_macro("NETBAKE_VECTOR_BYTES")

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

template <class Packed, class T>
constexpr void run_one_on_widest(const Packed* net, const T* x, T* y) noexcept {
    NETBAKE_ON_WIDEST(run_one(*net, x, y));
}

template <class Packed, class T>
void run_batch_on_widest(const Packed* net, const T* x, T* y, std::size_t rows) noexcept {
    NETBAKE_ON_WIDEST(run_batch(*net, x, y, rows));
}

template <class Packed, class T>
constexpr void run_jacobian_on_widest(const Packed* net, const T* x, T* y, T* dy_dx) noexcept {
    NETBAKE_ON_WIDEST(run_jacobian(*net, x, y, dy_dx));
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake

#undef NETBAKE_AVX512_FEATURE
#undef NETBAKE_BEGIN
#undef NETBAKE_COPIED_FILE
#undef NETBAKE_COPY
#undef NETBAKE_END
#undef NETBAKE_HAS
#undef NETBAKE_ON_AVX2_OR
#undef NETBAKE_ON_WIDEST
#undef NETBAKE_WIDER_COPY
#undef NETBAKE_ZERO_UPPER
