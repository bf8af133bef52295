#pragma once

/// How an emitted header reaches its arrays. `self_test` takes their checksum, which says nothing about a copy.

#include "vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Hides an array's address, so that its numbers are read from it and never from copies among the compiler's constants.
template <size_t Alignment = 1, class T>
NETBAKE_INLINE constexpr const T* in_memory(const T* array) noexcept {
    if (is_constant_evaluated()) return array;
#if defined(__GNUC__) || defined(__clang__)
    return [](const T* address) NETBAKE_INLINE {
        __asm__("" : "+r"(address));
        return static_cast<const T*>(__builtin_assume_aligned(address, Alignment));
    }(array);
#else
    return [](const T* volatile hidden) { return hidden; }(array);
#endif
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
