#ifndef NETBAKE_KERNELS_REGISTERS_HPP
#define NETBAKE_KERNELS_REGISTERS_HPP

/// What a product needs to keep a whole tile of sums in registers. Each function here stops a compiler from doing
/// something that would spill them.

#include "vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Vector registers. AVX-512 and AArch64 have twice as many as the others.
#if NETBAKE_VECTOR_BYTES == 64 || defined(__aarch64__)
inline constexpr size_t register_count = 32;
#else
inline constexpr size_t register_count = 16;
#endif

/// Without a fused multiply-add, each product takes a register on its way to the sum.
#if defined(__SSE2__) && !defined(__FMA__) && !defined(NETBAKE_WIDER_COPY)
inline constexpr bool fuses_multiply_add = false;
#else
inline constexpr bool fuses_multiply_add = true;
#endif

/// Makes the compiler read what lies at an index from memory, when it is needed. Otherwise it reads constants before a
/// loop, into registers that the sums need, and takes values that were just stored from their vectors by slow shuffles.
template <bool Wanted>
NETBAKE_INLINE constexpr size_t opaque_index(size_t index) noexcept {
#if NETBAKE_VECTOR_BYTES
    if constexpr (Wanted) [&]() NETBAKE_INLINE { __asm__ volatile("" : "+r"(index)); }();
#endif
    return index;
}

/// The Product of floating-point numbers. A Product has one function, which gives weight * input + sum.
struct plain_product {
    /// In a tile that fills the registers, GCC would move the sums from one to another, and run out. So the
    /// instruction is spelt out there, in the form that leaves the sum in its place.
    template <bool InLargeTile, class V>
    NETBAKE_INLINE static constexpr V multiply_add(V weight, V input, V sum) noexcept {
#if NETBAKE_VECTOR_BYTES && (defined(__FMA__) || defined(NETBAKE_WIDER_COPY)) && !defined(__clang__)
        if constexpr (InLargeTile && lanes_in<V> > 1) {
            return [&]() NETBAKE_INLINE {
                if constexpr (sizeof(lane<V>) == 4) {
                    __asm__("vfmadd231ps {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(input), "v"(weight));
                } else {
                    __asm__("vfmadd231pd {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(input), "v"(weight));
                }
                return sum;
            }();
        }
#endif
        return weight * input + sum;
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
