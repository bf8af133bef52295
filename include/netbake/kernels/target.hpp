#pragma once

/// What the compiler's flags allow: the name of the instruction set, the width of its vectors, and how to ask for
/// inlining and unrolling. Vectors need the extensions of GCC or Clang. Any other compiler gets standard C++17.
///
/// dispatch.hpp also compiles the kernels for wider vectors than the flags allow, and chooses at run time. GCC
/// does not then define __FMA__ and the like. So in those copies NETBAKE_WIDER_COPY is defined, which stands for FMA,
/// and with vectors of 64 bytes for VNNI too. A lambda that takes a vector must capture, if only by [&]: GCC would give
/// its conversion to a function pointer the flags' instruction set, and warn of the calling convention.
///
/// Windows does not dispatch: MinGW's GCC misaligns the stack for AVX, and Clang has not been tested there.

// The instruction set names the namespace, so that files built with different flags never share a function.
#if defined(NETBAKE_NO_SIMD) || !(defined(__SSE2__) || (defined(__aarch64__) && defined(__ARM_NEON)))
#define NETBAKE_TARGET scalar_code
#elif defined(__AVX512VL__) && defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VNNI__)
#define NETBAKE_TARGET avx512_vnni
#elif defined(__AVX512VL__) && defined(__AVX512BW__) && defined(__AVX512DQ__)
#define NETBAKE_TARGET avx512
#elif defined(__AVX512F__)
#define NETBAKE_TARGET avx512f
#elif defined(__AVX2__) && defined(__FMA__)
#define NETBAKE_TARGET avx2_fma
#elif defined(__AVX2__)
#define NETBAKE_TARGET avx2
#elif defined(__AVX__)
#define NETBAKE_TARGET avx
#elif defined(__SSE4_1__)
#define NETBAKE_TARGET sse4
#elif defined(__SSE2__)
#define NETBAKE_TARGET sse2
#else
#define NETBAKE_TARGET neon
#endif

#if defined(NETBAKE_NO_SIMD) || !(defined(__GNUC__) || defined(__clang__))
#define NETBAKE_VECTOR_BYTES 0
#elif defined(__AVX512VL__) && defined(__AVX512BW__) && defined(__AVX512DQ__)
#define NETBAKE_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define NETBAKE_VECTOR_BYTES 32
#elif defined(__SSE2__) || (defined(__aarch64__) && defined(__ARM_NEON))
#define NETBAKE_VECTOR_BYTES 16
#else
#define NETBAKE_VECTOR_BYTES 0
#endif
#if defined(__x86_64__) && NETBAKE_VECTOR_BYTES && NETBAKE_VECTOR_BYTES < 64 && !defined(NETBAKE_NO_DISPATCH) && \
    defined(__OPTIMIZE__) && __STDC_HOSTED__ && !defined(_WIN32) && defined(__FILE_NAME__) && __INCLUDE_LEVEL__ > 0
#define NETBAKE_DISPATCHES
#endif

// Sums stay in registers only if their code is inlined and unrolled, which -O2 does not do unasked.
#if (defined(__GNUC__) || defined(__clang__)) && defined(__OPTIMIZE__)
#define NETBAKE_INLINE __attribute__((always_inline))
#define NETBAKE_APART __attribute__((noinline))
#define NETBAKE_UNROLL _Pragma("GCC unroll 128")
#define NETBAKE_UNROLL_BY_4 _Pragma("GCC unroll 4")
#else
#define NETBAKE_INLINE
#define NETBAKE_APART
#define NETBAKE_UNROLL
#define NETBAKE_UNROLL_BY_4
#endif
