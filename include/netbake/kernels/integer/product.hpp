#pragma once

/// The Product of small integers. Each 32-bit lane is a word that holds Terms of them: two of 16 bits, or four of 8. So
/// the kernels for floats serve unchanged, on a layer that has as many words as it had inputs.

#include "../bits.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Whether one instruction multiplies a word's integers and adds them to a sum.
#if NETBAKE_VECTOR_BYTES == 64 && (defined(__AVX512VNNI__) || defined(NETBAKE_WIDER_COPY))
inline constexpr bool has_vnni = true;
#else
inline constexpr bool has_vnni = false;
#endif

/// Multiplies the Terms integers that share each word, and adds them to the sum. Sums wrap as unsigned numbers.
template <size_t Terms>
struct integer_product {
    /// Inputs are unsigned, but for those of 8 bits without VNNI.
    static constexpr bool inputs_are_signed = Terms == 4 && !has_vnni;

    template <bool InLargeTile, class V>
    NETBAKE_INLINE static constexpr V multiply_add(V weights, V inputs, V sum) noexcept {
        if constexpr (lanes_in<V> > 1) {
            return by_instruction(weights, inputs, sum);
        } else {
            for (size_t k = 0; k < Terms; ++k) sum += term(weights, k) * term<inputs_are_signed>(inputs, k);
            return sum;
        }
    }

    /// Integer k of a word, widened to 32 bits.
    template <bool Signed = true, class V>
    NETBAKE_INLINE static constexpr V term(V word, size_t k) noexcept {
        constexpr std::uint32_t bits = 32 / Terms;
        constexpr std::uint32_t mask = (std::uint32_t{1} << bits) - 1;
        constexpr std::uint32_t sign = Signed ? std::uint32_t{1} << (bits - 1) : 0;
        return (((word >> (k * bits)) & mask) ^ sign) - sign;
    }

#if !NETBAKE_VECTOR_BYTES
    template <class V>
    static V by_instruction(V weights, V inputs, V sum) noexcept;
#elif defined(__aarch64__)
    /// Multiplies the low and the high halves into wider lanes, and adds neighbours until each word has one.
    template <class V>
    NETBAKE_INLINE static V by_instruction(V weights, V inputs, V sum) noexcept {
        V products;
        V low_products;
        if constexpr (Terms == 2) {
            __asm__("smull %1.4s, %2.4h, %3.4h\n smull2 %0.4s, %2.8h, %3.8h\n addp %0.4s, %1.4s, %0.4s"
                    : "=w"(products), "=&w"(low_products)
                    : "w"(weights), "w"(inputs));
        } else {
            __asm__(
                "smull %1.8h, %2.8b, %3.8b\n smull2 %0.8h, %2.16b, %3.16b\n addp %0.8h, %1.8h, %0.8h\n"
                "saddlp %0.4s, %0.8h"
                : "=w"(products), "=&w"(low_products)
                : "w"(weights), "w"(inputs));
        }
        return sum + products;
    }
#elif NETBAKE_VECTOR_BYTES == 64 && (defined(__AVX512VNNI__) || defined(NETBAKE_WIDER_COPY))
    template <class V>
    NETBAKE_INLINE static V by_instruction(V weights, V inputs, V sum) noexcept {
        if constexpr (Terms == 2) {
            __asm__("vpdpwssd {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(inputs), "v"(weights));
        } else {
            __asm__("vpdpbusd {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(inputs), "v"(weights));
        }
        return sum;
    }
#else
    template <class V>
    NETBAKE_INLINE static V by_instruction(V weights, V inputs, V sum) noexcept {
        if constexpr (Terms == 2) {
            V products = weights;
#if NETBAKE_VECTOR_BYTES == 64
            __asm__("vpmaddwd {%2, %1, %0|%0, %1, %2}" : "=v"(products) : "v"(inputs), "v"(weights));
#elif NETBAKE_VECTOR_BYTES == 32 || defined(__AVX__)
            __asm__("vpmaddwd {%2, %1, %0|%0, %1, %2}" : "=x"(products) : "x"(inputs), "x"(weights));
#else
            __asm__("pmaddwd {%1, %0|%0, %1}" : "+x"(products) : "x"(inputs));
#endif
            return keep_in_register(sum + products);
        } else {
#if NETBAKE_VECTOR_BYTES == 32
            // With the input's sign moved to the weight, a pair of products cannot saturate.
            V sizes;
            V signed_weights;
            V pair_sums;
            __asm__("vpabsb {%1, %0|%0, %1}" : "=x"(sizes) : "x"(inputs));
            __asm__("vpsignb {%2, %1, %0|%0, %1, %2}" : "=x"(signed_weights) : "x"(weights), "x"(inputs));
            __asm__("vpmaddubsw {%2, %1, %0|%0, %1, %2}" : "=x"(pair_sums) : "x"(sizes), "x"(signed_weights));
            const V pairs_of_ones = V{} + 0x00010001;
            return integer_product<2>::by_instruction(pair_sums, pairs_of_ones, sum);
#else
            // The even bytes and then the odd ones, each widened to 16 bits.
            const auto high_bytes = [&](V words) NETBAKE_INLINE {
                return bit_cast<V>(bit_cast<vec<std::int16_t, 2 * lanes_in<V> > >(words) >> 8);
            };
            sum = integer_product<2>::by_instruction(high_bytes(weights << 8), high_bytes(inputs << 8), sum);
            return integer_product<2>::by_instruction(high_bytes(weights), high_bytes(inputs), sum);
#endif
        }
    }
#endif
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
