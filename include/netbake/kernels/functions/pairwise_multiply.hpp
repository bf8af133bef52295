// The product of two values. definition.hpp says what a pairing provides.
#ifndef NETBAKE_KERNELS_FUNCTIONS_PAIRWISE_MULTIPLY_HPP
#define NETBAKE_KERNELS_FUNCTIONS_PAIRWISE_MULTIPLY_HPP

#include "../vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

struct pairwise_multiply {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V a, V b) noexcept {
        return a * b;
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
