#ifndef NETBAKE_KERNELS_ROWS_WIDE_KERNEL_HPP
#define NETBAKE_KERNELS_ROWS_WIDE_KERNEL_HPP

/// The product for a layer with enough neurons to fill its vectors.

#include "strip.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Each lane is a neuron, and each input is repeated across a vector.
struct wide_kernel {
    template <class Product = plain_product, class Pass, class Layer, class In, class Start, class Finish>
    NETBAKE_INLINE static constexpr void multiply(Pass pass, Layer layer, In in, Start start, Finish finish) noexcept {
        for_each_strip<Pass::lanes, Pass::height>(layer, [&](auto strip, size_t position) NETBAKE_INLINE {
            using V = typename decltype(strip)::vector;
            constexpr size_t vectors = decltype(strip)::vectors;
            constexpr size_t height = tile_height(Pass::height, vectors);
            constexpr bool was_just_stored = Pass::height == 1 && Pass::lanes > 1 && In::is_padded;
            for (size_t top = 0; top < pass.rows(); top += height) {
                const size_t neuron = opaque_index<(height > 1)>(position);
                const lane<V>* const x = in.data + opaque_index<was_just_stored>(top * In::stride);
                V sums[height][vectors]{};
                NETBAKE_UNROLL
                for (size_t k = 0; k < height * vectors; ++k) {
                    sums[k / vectors][k % vectors] = start(V{}, neuron + k % vectors * lanes_in<V>);
                }
                add_lines<Layer::inputs>(sums, [&](auto& set, size_t line) NETBAKE_INLINE {
                    if constexpr (lanes_in<V> == 1) {
                        add_scalar_line<Product, 1, 1>(set[0], strip, line, x + line);
                    } else {
                        const auto input = [&](size_t r) NETBAKE_INLINE { return x[r * In::stride + line] - V{}; };
                        add_line<Product>(set, strip, line, input);
                    }
                });
                NETBAKE_UNROLL
                for (size_t k = 0; k < height * vectors; ++k) {
                    finish(sums[k / vectors][k % vectors], top + k / vectors, neuron + k % vectors * lanes_in<V>);
                }
            }
        });
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
