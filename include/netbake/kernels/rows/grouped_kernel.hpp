#ifndef NETBAKE_KERNELS_ROWS_GROUPED_KERNEL_HPP
#define NETBAKE_KERNELS_ROWS_GROUPED_KERNEL_HPP

/// The product for a layer with too few neurons to fill its vectors. Each neuron takes a group of neighbouring lanes,
/// one for each of as many inputs, and the group is summed at the end.

#include "../groups.hpp"
#include "strip.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Repeats a group of inputs across a vector. Only Count of them exist, and the others become zero.
template <class V, size_t Group, size_t Count, bool Padded, class T, size_t... K>
NETBAKE_INLINE inline V read_group(const T* x, std::index_sequence<K...> lanes) noexcept {
    constexpr size_t read = Padded ? Group : Count;
    if constexpr (Count == Group) {
        return repeat_group<V, Group>(x, lanes);
    } else if constexpr (read == 3) {
        return V{(K % Group < Count ? x[K % Group] : T{})...};
    } else {
        constexpr bits_of<V> exists{(K % Group < Count ? ~lane<bits_of<V>>{} : 0)...};
        return bit_cast<V>(bit_cast<bits_of<V>>(repeat_group<V, read>(x, lanes)) & exists);
    }
}

/// The same from a padded row whose vectors are still in registers, where it takes one shuffle. `first` must become a
/// constant once the loops are unrolled.
template <class V, size_t Group, class T, size_t... K>
NETBAKE_INLINE inline V pick_group(const T* row, size_t first, std::index_sequence<K...>) noexcept {
    const V values = load<V>(row + first - first % lanes_in<V>);
    return V{values[first % lanes_in<V> + K % Group]...};
}

/// Adds a line that has the weights of Count inputs, to the sums of the rows from x on.
template <class Product, size_t Group, size_t Count, class In, class Sums, class Strip, class T>
NETBAKE_INLINE constexpr void add_grouped_line(Sums& sums, Strip strip, size_t line, const T* x) noexcept {
    using V = typename Strip::vector;
    if constexpr (lanes_in<V> == 1) {
        add_scalar_line<Product, Group, Count>(sums[0], strip, line, x + line * Group);
    } else {
        constexpr bool is_one_row = std::extent_v<Sums> == 1;
        constexpr bool is_in_registers = In::is_padded && is_one_row && has_no_loop(In::width / Group, Strip::vectors);
        add_line<Product>(sums, strip, line, [&](size_t r) NETBAKE_INLINE {
            if constexpr (is_in_registers && Count == Group) {
                return pick_group<V, Group>(x, line * Group, lane_numbers<V>{});
            } else {
                return read_group<V, Group, Count, In::is_padded>(x + r * In::stride + line * Group, lane_numbers<V>{});
            }
        });
    }
}

struct grouped_kernel {
    template <class Product = plain_product, class Pass, class Layer, class In, class Start, class Finish>
    NETBAKE_INLINE static constexpr void multiply(Pass pass, Layer layer, In in, Start start, Finish finish) noexcept {
        for_each_strip<Pass::lanes, Pass::height>(layer, [&](auto strip, size_t position) NETBAKE_INLINE {
            using V = typename decltype(strip)::vector;
            using Neurons = vec<lane<V>, row_lanes<Pass, Layer::neurons>>;
            constexpr size_t group = Layer::group;
            constexpr size_t whole_lines = Layer::inputs / group;
            constexpr size_t vectors = decltype(strip)::vectors;
            constexpr size_t height = tile_height(Pass::height, vectors);
            for (size_t top = 0; top < pass.rows(); top += height) {
                const size_t neuron = opaque_index<(height > 1)>(position / group);
                const lane<V>* const x = in.data + top * In::stride;
                V sums[height][vectors]{};
                add_lines<whole_lines>(sums, [&](auto& set, size_t line) NETBAKE_INLINE {
                    add_grouped_line<Product, group, group, In>(set, strip, line, x);
                });
                if constexpr (Layer::inputs % group != 0) {
                    add_grouped_line<Product, group, Layer::inputs % group, In>(sums, strip, whole_lines, x);
                }
                NETBAKE_UNROLL
                for (size_t r = 0; r < height; ++r) {
                    NETBAKE_UNROLL
                    for (size_t c = 0; c < vectors; c += group) {
                        const size_t n = neuron + c / group * lanes_in<V>;
                        const V merged = merge_groups<group>(sums[r], c, lane_numbers<V>{});
                        finish(load<Neurons>(&merged) + start(Neurons{}, n), top + r, n);
                    }
                }
            }
        });
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
