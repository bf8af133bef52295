/// Run-time dispatch, for `bake` and for emitted headers alike. It has no include guard, since it is text to be placed
/// after the kernels have been compiled once, in a namespace `detail`, for the instruction set of the compiler's flags.
///
/// It includes NETBAKE_COPIED_FILE again for each wider instruction set. That file must put its functions in a
/// namespace NETBAKE_COPY, beside or within `detail`. NETBAKE_ON_WIDEST(f(x)) then calls the f of the widest copy that
/// the processor can run. The AVX-512 copy needs VL, BW and DQ, and the one further NETBAKE_AVX512_FEATURE.
///
/// The compiler's run-time library asks the processor once, as each program or shared library starts. An earlier call
/// sees no features, and runs the flags' own code. That code is kept out of line, so that its stack does not add to a
/// wider copy's. target.hpp says which builds dispatch, and what a kernel must do to be copied.
///
/// At -O1 and -Os GCC returns from a wider copy with the upper halves of the registers in use, which on Intel's
/// processors slows all the SSE2 code that follows. So each call clears them itself, which takes no measurable time.

// The kernels are compiled again for AVX2 and AVX-512, and each call runs the widest copy that the processor can.
#ifdef NETBAKE_DISPATCHES
// clang-format off
#define NETBAKE_WIDER_COPY(pragma) _Pragma(#pragma)
#if defined(__clang__)
#define NETBAKE_BEGIN(set) NETBAKE_WIDER_COPY(clang attribute push(__attribute__((target(set))), apply_to = function))
#define NETBAKE_END _Pragma("clang attribute pop")
#else
#define NETBAKE_BEGIN(set) _Pragma("GCC push_options") NETBAKE_WIDER_COPY(GCC target(set))
#define NETBAKE_END _Pragma("GCC pop_options")
#endif
#if defined(__AVX2__) && defined(__FMA__)
#define NETBAKE_ON_AVX2_OR(call)
#else
#define NETBAKE_ON_AVX2_OR(call) NETBAKE_HAS("avx2") && NETBAKE_HAS("fma") ? (for_avx2::call, NETBAKE_ZERO_UPPER()) :
#undef NETBAKE_COPY
#undef NETBAKE_VECTOR_BYTES
#define NETBAKE_COPY for_avx2
#define NETBAKE_VECTOR_BYTES 32
NETBAKE_BEGIN("avx2,fma")
#include NETBAKE_COPIED_FILE
NETBAKE_END
#endif
#undef NETBAKE_COPY
#undef NETBAKE_VECTOR_BYTES
#define NETBAKE_COPY for_avx512
#define NETBAKE_VECTOR_BYTES 64
NETBAKE_BEGIN("avx2,fma,avx512vl,avx512bw,avx512dq," NETBAKE_AVX512_FEATURE)
#include NETBAKE_COPIED_FILE
NETBAKE_END
#define NETBAKE_ZERO_UPPER [] { __asm__ volatile("vzeroupper" ::: "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", \
    "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"); }
#define NETBAKE_HAS(feature) (!__builtin_is_constant_evaluated() && __builtin_cpu_supports(feature))
#define NETBAKE_ON_WIDEST(call) (NETBAKE_HAS("avx512vl") && NETBAKE_HAS("avx512bw") && NETBAKE_HAS("avx512dq") && \
    NETBAKE_HAS(NETBAKE_AVX512_FEATURE) ? (for_avx512::call, NETBAKE_ZERO_UPPER()) : \
    NETBAKE_ON_AVX2_OR(call) [=]() __attribute__((noinline)) { detail::call; }())
// clang-format on
#else
#define NETBAKE_ON_WIDEST(call) detail::call
#endif
