#pragma once

/// `bake` for a `scaled_network`: the baked layers, between two scalings that run on vectors too.
///
/// The input scaling is not folded into the first layer. That would multiply before it subtracts the offset, which
/// loses the digits of an input that is far from zero.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <type_traits>

#include "bake.hpp"
#include "detail/maths.hpp"
#include "scaled_network.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {

namespace detail {

/// A scaling of rows of Width values, in the network's own number type.
template <class T, size_t Width>
class packed_scaling {
public:
    constexpr explicit packed_scaling(const std::array<affine_map, Width>& maps) noexcept {
        for (size_t k = 0; k < Width + lanes; ++k) {
            const affine_map& map = maps[k % Width];
            offsets_[k] = static_cast<T>(map.offset);
            gains_[k] = static_cast<T>(map.gain);
            // The shift makes up for the rounding of the offset.
            shifts_[k] = static_cast<T>(map(offsets_[k]));
        }
    }

    constexpr T gain(size_t column) const noexcept { return gains_[column]; }

    /// Scales row-major rows. `in` and `out` may be the same.
    NETBAKE_INLINE constexpr void apply(const T* in, T* out, size_t rows) const noexcept {
        const size_t count = rows * Width;
        if (std::is_constant_evaluated()) return apply_from<T>(0, count, in, out);
        const size_t in_vectors = count - count % lanes;
        apply_from<kernels::vec<T>>(0, in_vectors, in, out);
        apply_from<T>(in_vectors, count, in, out);
    }

private:
    static constexpr size_t lanes = kernels::native_lanes<T>;

    template <class V>
    NETBAKE_INLINE constexpr void apply_from(size_t first, size_t end, const T* in, T* out) const noexcept {
#ifdef __clang__
        // Under -ffast-math Clang would otherwise multiply both terms by a constant gain before it subtracts them.
#pragma clang fp reassociate(off)
#endif
        size_t column = first % Width;
        for (size_t k = first; k < end; k += lanes_in<V>) {
            const V centred = load<V>(in + k) - load<V>(offsets_ + column);
            store(out + k, centred * load<V>(gains_ + column) + load<V>(shifts_ + column));
            column += lanes_in<V> % Width;
            if (column >= Width) column -= Width;
        }
    }

    // Each list goes on into the following rows, so that a vector may start at any column.
    T offsets_[Width + lanes]{};
    T gains_[Width + lanes]{};
    T shifts_[Width + lanes]{};
};

}  // namespace detail

/// Has the calls of any baked network, with inputs, outputs and derivatives in the caller's own units.
template <class Network>
class baked<scaled_network<Network>> {
public:
    using scalar = typename Network::scalar;
    static constexpr std::size_t input_count = Network::input_count;
    static constexpr std::size_t output_count = Network::output_count;

    constexpr explicit baked(const scaled_network<Network>& net) noexcept
        : layers_(net.without_scaling()), input_scaling_(net.input_scaling), output_scaling_(net.output_scaling) {}

    constexpr void predict(const scalar* x, scalar* y) const noexcept {
        scalar scaled_x[input_count];
        input_scaling_.apply(x, scaled_x, 1);
        layers_.predict(scaled_x, y);
        output_scaling_.apply(y, y, 1);
    }

    constexpr std::array<scalar, output_count> predict(const values<scalar, input_count>& x) const noexcept {
        std::array<scalar, output_count> y;
        predict(x.data(), y.data());
        return y;
    }

    constexpr std::array<scalar, output_count> operator()(const values<scalar, input_count>& x) const noexcept {
        return predict(x);
    }

    /// x and y are row-major.
    constexpr void predict_batch(const scalar* x, scalar* y, std::size_t rows) const noexcept {
        scalar scaled_x[block_rows * input_count];
        for (std::size_t first = 0; first < rows; first += block_rows) {
            const std::size_t count = std::min(block_rows, rows - first);
            scalar* const block_y = y + first * output_count;
            input_scaling_.apply(x + first * input_count, scaled_x, count);
            layers_.predict_batch(scaled_x, block_y, count);
            output_scaling_.apply(block_y, block_y, count);
        }
    }

    /// Also gives y. dy_dx has a row of input_count derivatives for each output.
    constexpr void jacobian(const scalar* x, scalar* y, scalar* dy_dx) const noexcept {
        scalar scaled_x[input_count];
        input_scaling_.apply(x, scaled_x, 1);
        layers_.jacobian(scaled_x, y, dy_dx);
        output_scaling_.apply(y, y, 1);
        for (std::size_t k = 0; k < output_count; ++k) {
            scalar* const row = dy_dx + k * input_count;
            for (std::size_t i = 0; i < input_count; ++i) {
                row[i] = row[i] * input_scaling_.gain(i) * output_scaling_.gain(k);
            }
        }
    }

    /// The derivative of output k by input i is at [k][i].
    constexpr auto jacobian(const values<scalar, input_count>& x) const noexcept {
        std::array<scalar, output_count> y;
        std::array<scalar, output_count * input_count> dy_dx;
        jacobian(x.data(), y.data(), dy_dx.data());
        return std::bit_cast<std::array<std::array<scalar, input_count>, output_count>>(dy_dx);
    }

private:
    /// A batch is scaled in blocks, on the stack. Sixteen vectors of rows fill the kernels' tiles several times over,
    /// and wide rows come in smaller blocks that stay within `most_block_bytes`.
    static constexpr std::size_t most_block_bytes = std::size_t{64} << 10;
    static constexpr std::size_t rows_that_fit = most_block_bytes / (input_count * sizeof(scalar));
    static constexpr std::size_t block_rows =
        std::bit_floor(std::clamp<std::size_t>(rows_that_fit, 1, 16 * kernels::native_lanes<scalar>));

    baked<Network> layers_;
    detail::packed_scaling<scalar, input_count> input_scaling_;
    detail::packed_scaling<scalar, output_count> output_scaling_;
};

template <class Network>
constexpr baked<scaled_network<Network>> bake(const scaled_network<Network>& net) noexcept {
    return baked<scaled_network<Network>>(net);
}

/// Packs the weights for this one call. In a loop, bake once and call that `jacobian`.
template <class Network>
constexpr auto jacobian(const scaled_network<Network>& net,
                        const values<typename Network::scalar, Network::input_count>& x) noexcept {
    return bake(net).jacobian(x);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake
