#ifndef NETBAKE_DETAIL_SCALED_STEPS_HPP
#define NETBAKE_DETAIL_SCALED_STEPS_HPP

/// The calls of a baked `scaled_network`: those of its layers, between two scalings that run on vectors too. Like
/// baked_steps.hpp, this file is compiled once for each instruction set.
///
/// The input scaling is not folded into the first layer. That would multiply before it subtracts the offset, which
/// loses the digits of an input that is far from zero.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <type_traits>

#include "baked_steps.hpp"
#include "packed_network.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Scales the values from `first` to `end` of row-major rows, a V at a time.
template <class V, class T, size_t Width>
NETBAKE_INLINE constexpr void scale_values(const packed_scaling<T, Width>& scaling, size_t first, size_t end,
                                           const T* in, T* out) noexcept {
#ifdef __clang__
    // Under -ffast-math Clang would otherwise multiply both terms by a constant gain before it subtracts them.
#pragma clang fp reassociate(off)
#endif
    size_t column = first % Width;
    for (size_t k = first; k < end; k += kernels::lanes_in<V>) {
        const V centred = kernels::load<V>(in + k) - kernels::load<V>(scaling.offsets + column);
        const V gain = kernels::load<V>(scaling.gains + column);
        kernels::store(out + k, centred * gain + kernels::load<V>(scaling.shifts + column));
        column += kernels::lanes_in<V> % Width;
        if (column >= Width) column -= Width;
    }
}

/// `in` and `out` may be the same.
template <class T, size_t Width>
NETBAKE_INLINE constexpr void scale_rows(const packed_scaling<T, Width>& scaling, const T* in, T* out,
                                         size_t rows) noexcept {
    const size_t count = rows * Width;
    if (std::is_constant_evaluated()) return detail::scale_values<T>(scaling, 0, count, in, out);
    const size_t in_vectors = count - count % kernels::native_lanes<T>;
    detail::scale_values<kernels::vec<T>>(scaling, 0, in_vectors, in, out);
    detail::scale_values<T>(scaling, in_vectors, count, in, out);
}

template <class Network, class T>
constexpr void run_one(const packed_scaled_layers<Network>& net, const T* x, T* y) noexcept {
    T scaled_x[Network::input_count];
    detail::scale_rows(net.input_scaling, x, scaled_x, 1);
    detail::run_one(net.unscaled, scaled_x, y);
    detail::scale_rows(net.output_scaling, y, y, 1);
}

/// A batch is scaled in blocks, on the stack. Sixteen vectors of rows fill the kernels' tiles several times over, and
/// wide rows come in smaller blocks that stay within `most_block_bytes`.
template <class Network, class T>
void run_batch(const packed_scaled_layers<Network>& net, const T* x, T* y, size_t rows) noexcept {
    constexpr size_t most_block_bytes = size_t{64} << 10;
    constexpr size_t rows_that_fit = most_block_bytes / (Network::input_count * sizeof(T));
    constexpr size_t block_rows = std::bit_floor(std::clamp<size_t>(rows_that_fit, 1, 16 * kernels::native_lanes<T>));
    T scaled_x[block_rows * Network::input_count];
    for (size_t first = 0; first < rows; first += block_rows) {
        const size_t count = kernels::smaller(block_rows, rows - first);
        T* const block_y = y + first * Network::output_count;
        detail::scale_rows(net.input_scaling, x + first * Network::input_count, scaled_x, count);
        detail::run_batch(net.unscaled, scaled_x, block_y, count);
        detail::scale_rows(net.output_scaling, block_y, block_y, count);
    }
}

template <class Network, class T>
constexpr void run_jacobian(const packed_scaled_layers<Network>& net, const T* x, T* y, T* dy_dx) noexcept {
    T scaled_x[Network::input_count];
    detail::scale_rows(net.input_scaling, x, scaled_x, 1);
    detail::run_jacobian(net.unscaled, scaled_x, y, dy_dx);
    detail::scale_rows(net.output_scaling, y, y, 1);
    for (size_t k = 0; k < Network::output_count; ++k) {
        T* const row = dy_dx + k * Network::input_count;
        for (size_t i = 0; i < Network::input_count; ++i) {
            row[i] = row[i] * net.input_scaling.gains[i] * net.output_scaling.gains[k];
        }
    }
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake

#endif
