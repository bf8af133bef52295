#pragma once

#include "vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

#if NETBAKE_VECTOR_BYTES == 64 && defined(__AVX512VNNI__)
inline constexpr bool has_vnni = true;
#else
inline constexpr bool has_vnni = false;
#endif

/// Multiplies the Terms signed integers that share each 32-bit word, and sums them.
template <size_t Terms>
struct integer_product {
    /// VNNI takes 8-bit inputs unsigned.
    static constexpr std::uint32_t input_offset = has_vnni && Terms == 4 ? 128 : 0;

    template <bool InLargeTile, class V>
    NETBAKE_INLINE static constexpr V multiply_add(V weights, V inputs, V sum) noexcept {
        if constexpr (lanes_in<V> > 1) {
            return by_instruction(weights, inputs, sum);
        } else {
            for (size_t k = 0; k < Terms; ++k) sum += term(weights, k) * term<(input_offset == 0)>(inputs, k);
            return sum;
        }
    }

    template <bool Signed = true, class V>
    NETBAKE_INLINE static constexpr V term(V word, size_t k) noexcept {
        constexpr std::uint32_t bits = 32 / Terms, sign = Signed ? 1U << (bits - 1) : 0;
        return (((word >> k * bits) & ((1U << bits) - 1)) ^ sign) - sign;
    }

#if defined(__aarch64__)
    template <class V>
    NETBAKE_INLINE static V by_instruction(V w, V x, V sum) noexcept {
        V low;
        if constexpr (Terms == 2) {
            __asm__("smull %1.4s, %2.4h, %3.4h\n smull2 %0.4s, %2.8h, %3.8h\n addp %0.4s, %1.4s, %0.4s"
                    : "=w"(w), "=&w"(low)
                    : "w"(w), "w"(x));
        } else {
            __asm__(
                "smull %1.8h, %2.8b, %3.8b\n smull2 %0.8h, %2.16b, %3.16b\n addp %0.8h, %1.8h, %0.8h\n"
                "saddlp %0.4s, %0.8h"
                : "=w"(w), "=&w"(low)
                : "w"(w), "w"(x));
        }
        return sum + w;
    }
#elif NETBAKE_VECTOR_BYTES == 64 && defined(__AVX512VNNI__)
    template <class V>
    NETBAKE_INLINE static V by_instruction(V w, V x, V sum) noexcept {
        if constexpr (Terms == 2) __asm__("vpdpwssd {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(x), "v"(w));
        if constexpr (Terms == 4) __asm__("vpdpbusd {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(x), "v"(w));
        return sum;
    }
#elif NETBAKE_VECTOR_BYTES
    template <class V>
    NETBAKE_INLINE static V by_instruction(V w, V x, V sum) noexcept {
        if constexpr (Terms == 2) {
#if NETBAKE_VECTOR_BYTES == 64
            __asm__("vpmaddwd {%2, %1, %0|%0, %1, %2}" : "=v"(w) : "v"(x), "v"(w));
#elif defined(__AVX__)
            __asm__("vpmaddwd {%2, %1, %0|%0, %1, %2}" : "=x"(w) : "x"(x), "x"(w));
#else
            __asm__("pmaddwd {%1, %0|%0, %1}" : "+x"(w) : "x"(x));
#endif
            return keep_in_register<true>(sum + w);
        } else {
#if NETBAKE_VECTOR_BYTES == 32
            // With the input's sign moved to the weight, a pair of products cannot saturate.
            V size;
            __asm__("vpabsb {%1, %0|%0, %1}" : "=x"(size) : "x"(x));
            __asm__("vpsignb {%2, %1, %0|%0, %1, %2}" : "=x"(w) : "x"(w), "x"(x));
            __asm__("vpmaddubsw {%2, %1, %0|%0, %1, %2}" : "=x"(w) : "x"(size), "x"(w));
            return integer_product<2>::by_instruction(w, V{} + 0x00010001, sum);
#else
            const auto high_bytes = [](V v) NETBAKE_INLINE {
                return bit_cast<V>(bit_cast<vec<std::int16_t, 2 * lanes_in<V> > >(v) >> 8);
            };
            sum = integer_product<2>::by_instruction(high_bytes(w << 8), high_bytes(x << 8), sum);
            return integer_product<2>::by_instruction(high_bytes(w), high_bytes(x), sum);
#endif
        }
    }
#else
    template <class V>
    static V by_instruction(V w, V x, V sum) noexcept;
#endif
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
