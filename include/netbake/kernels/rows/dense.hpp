#ifndef NETBAKE_KERNELS_ROWS_DENSE_HPP
#define NETBAKE_KERNELS_ROWS_DENSE_HPP

/// The step of a dense layer, in a pass by rows.

#include "../functions/traits.hpp"
#include "../layer.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// A function of its own, so that the formula's constants have all the registers.
template <class V, class Activation, class T>
NETBAKE_APART void activate_rows(Activation activation, T* row, size_t rows, size_t width, size_t stride) noexcept {
    for (; rows > 0; --rows, row += stride) {
        for (size_t n = 0; n < width; n += lanes_in<V>) store(row + n, activation.value(load<V>(row + n)));
    }
}

/// Stores activation(W in + bias). A long formula comes afterwards where a copy for each sum would bloat the code.
template <class Pass, class Layer, class Activation, class In, class Buffer>
NETBAKE_INLINE constexpr auto dense(Pass pass, Layer layer, Activation activation, In in, Buffer& out) noexcept {
    using V = vec<typename Pass::number, row_lanes<Pass, Layer::neurons>>;
    constexpr bool at_once = is_short<Activation> || Pass::activates_at_once;
    const auto bias = [&](auto v, size_t n) NETBAKE_INLINE { return load<decltype(v)>(layer.bias + n); };
    Layer::kernel::multiply(pass, layer, in, bias, [&](V net_input, size_t r, size_t n) NETBAKE_INLINE {
        if constexpr (at_once) net_input = activation.value(net_input);
        store(out.data + r * Buffer::stride + n, net_input);
    });
    if constexpr (!at_once) activate_rows<V>(activation, out.data, pass.rows(), Layer::neurons, Buffer::stride);
    return row_view<lane<V>, Layer::neurons, Buffer::stride, true>{out.data};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
