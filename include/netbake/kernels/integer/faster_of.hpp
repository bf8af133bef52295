#pragma once

/// Chooses between two forms of a layer, where integers gain with some instruction sets and lose with others.

#include "product.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The instruction sets for which the generator knows what integers cost, each as one bit of a set.
enum instruction_sets : unsigned { on_none = 0, on_sse2 = 1, on_avx2 = 2, on_avx512 = 4, on_vnni = 8 };

#if NETBAKE_VECTOR_BYTES == 64
inline constexpr unsigned this_instruction_set = has_vnni ? on_vnni : on_avx512;
#elif NETBAKE_VECTOR_BYTES == 32
inline constexpr unsigned this_instruction_set = on_avx2;
#elif NETBAKE_VECTOR_BYTES && defined(__SSE2__)
inline constexpr unsigned this_instruction_set = on_sse2;
#else
inline constexpr unsigned this_instruction_set = on_none;
#endif

/// The shortcut with the instruction sets that are named for this kind of pass, and else the usual layer. The last few
/// rows of a batch count as calls.
template <unsigned InCalls, unsigned InBatches, class Pass, class Usual, class Shortcut>
NETBAKE_INLINE constexpr auto faster_of(Pass /*pass*/, [[maybe_unused]] Usual usual,
                                        [[maybe_unused]] Shortcut shortcut) noexcept {
    if constexpr (((Pass::height > 2 ? InBatches : InCalls) & this_instruction_set) != 0) {
        return shortcut;
    } else {
        return usual;
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
