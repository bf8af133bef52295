#ifndef NETBAKE_KERNELS_ROWS_CORTEX_M_HPP
#define NETBAKE_KERNELS_ROWS_CORTEX_M_HPP

/// Eight multiply-adds in assembly, for the floating-point unit of a Cortex-M4F or M7. One instruction loads all eight
/// weights, where compilers would load them one by one.

#include "../vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

#if defined(__GNUC__) && defined(__arm__) && defined(__ARM_FEATURE_FMA) && defined(__OPTIMIZE__)
/// Adds weights[k] * x[k % Group] to each sum k, and says that it has.
template <size_t Group>
NETBAKE_INLINE inline bool add_eight(float (&sums)[8], const float* weights, const float* x) noexcept {
    __asm__(
        "vldmia %[weights], {s24-s31}\n"
        "vfma.f32 %0, s24, %[a]\n vfma.f32 %1, s25, %[b]\n vfma.f32 %2, s26, %[c]\n vfma.f32 %3, s27, %[d]\n"
        "vfma.f32 %4, s28, %[a]\n vfma.f32 %5, s29, %[b]\n vfma.f32 %6, s30, %[c]\n vfma.f32 %7, s31, %[d]"
        : "+&t"(sums[0]), "+&t"(sums[1]), "+&t"(sums[2]), "+&t"(sums[3]), "+&t"(sums[4]), "+&t"(sums[5]),
          "+&t"(sums[6]), "+&t"(sums[7])
        : [weights] "r"(weights), [a] "t"(x[0]), [b] "t"(x[1 % Group]), [c] "t"(x[2 % Group]), [d] "t"(x[3 % Group]),
          "Uv"(*reinterpret_cast<const float(*)[8]>(weights))
        : "s24", "s25", "s26", "s27", "s28", "s29", "s30", "s31");
    return true;
}
#endif

/// Any other processor, type or number of sums is left to the compiler.
template <size_t Group, class Sums, class Weights, class T>
NETBAKE_INLINE constexpr bool add_eight(Sums&, Weights, const T*) noexcept {
    return false;
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
