#pragma once

// The instruction set names the namespace, so that files built with different flags never share a function.
#if !defined(__GNUC__) || defined(NETBAKE_NO_SIMD)
#define NETBAKE_TARGET scalar_code
#define NETBAKE_VECTOR_BYTES 0
#elif defined(__AVX512VL__) && defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VNNI__)
#define NETBAKE_TARGET avx512_vnni
#define NETBAKE_VECTOR_BYTES 64
#elif defined(__AVX512VL__) && defined(__AVX512BW__) && defined(__AVX512DQ__)
#define NETBAKE_TARGET avx512
#define NETBAKE_VECTOR_BYTES 64
#elif defined(__AVX512F__)
#define NETBAKE_TARGET avx512f
#define NETBAKE_VECTOR_BYTES 32
#elif defined(__AVX2__) && defined(__FMA__)
#define NETBAKE_TARGET avx2_fma
#define NETBAKE_VECTOR_BYTES 32
#elif defined(__AVX2__)
#define NETBAKE_TARGET avx2
#define NETBAKE_VECTOR_BYTES 32
#elif defined(__AVX__)
#define NETBAKE_TARGET avx
#define NETBAKE_VECTOR_BYTES 16
#elif defined(__SSE4_1__)
#define NETBAKE_TARGET sse4
#define NETBAKE_VECTOR_BYTES 16
#elif defined(__SSE2__)
#define NETBAKE_TARGET sse2
#define NETBAKE_VECTOR_BYTES 16
#elif defined(__aarch64__) && defined(__ARM_NEON)
#define NETBAKE_TARGET neon
#define NETBAKE_VECTOR_BYTES 16
#else
#define NETBAKE_TARGET scalar_code
#define NETBAKE_VECTOR_BYTES 0
#endif

// Tiles stay in registers only if they are inlined and unrolled, which -O2 does not do unasked.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define NETBAKE_INLINE __attribute__((always_inline))
#define NETBAKE_APART __attribute__((noinline))
#define NETBAKE_UNROLL _Pragma("GCC unroll 128")
#else
#define NETBAKE_INLINE
#define NETBAKE_APART
#define NETBAKE_UNROLL
#endif
