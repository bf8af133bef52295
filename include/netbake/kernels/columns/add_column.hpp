#ifndef NETBAKE_KERNELS_COLUMNS_ADD_COLUMN_HPP
#define NETBAKE_KERNELS_COLUMNS_ADD_COLUMN_HPP

/// The innermost step of a product by columns, which training shares.

#include "../registers.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Adds weight(n) times a column to the sums of each neuron n of a tile.
template <class Product = plain_product, class V, size_t Neurons, size_t Vectors, class Weight, class T>
NETBAKE_INLINE constexpr void add_column(V (&sums)[Neurons][Vectors], Weight weight, const T* in) noexcept {
    V column[Vectors]{};
    NETBAKE_UNROLL
    for (size_t v = 0; v < Vectors; ++v) column[v] = keep_in_register<(Neurons > 1)>(load<V>(in + v * lanes_in<V>));
    NETBAKE_UNROLL
    for (size_t n = 0; n < Neurons; ++n) {
        const V factor = weight(n) - V{};
        NETBAKE_UNROLL
        for (size_t v = 0; v < Vectors; ++v) {
            sums[n][v] = Product::template multiply_add<(Neurons > 1 && Vectors > 1)>(factor, column[v], sums[n][v]);
        }
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
