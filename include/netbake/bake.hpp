#pragma once

/// `bake` turns a typed network into one for inference only, which runs the same kernels as an emitted header.
///
///     constexpr auto fast = bake(net);
///     const auto y = fast({0.5, 1.5});

#include <array>
#include <bit>
#include <cstddef>
#include <type_traits>

#include "detail/packed_network.hpp"
#include "detail/widest_steps.hpp"
#include "network.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {

/// Holds its own copy of a network's weights, in the order that the kernels read them. On x86-64 each call runs
/// the widest vectors that the processor has.
template <class Network>
class baked {
public:
    using scalar = typename Network::scalar;
    static constexpr std::size_t input_count = Network::input_count;
    static constexpr std::size_t output_count = Network::output_count;

    constexpr explicit baked(const Network& net) noexcept : packed_(net) {}

    constexpr void predict(const scalar* x, scalar* y) const noexcept { detail::run_one_on_widest(&packed_, x, y); }

    constexpr std::array<scalar, output_count> predict(const values<scalar, input_count>& x) const noexcept {
        std::array<scalar, output_count> y;
        predict(x.data(), y.data());
        return y;
    }

    constexpr std::array<scalar, output_count> operator()(const values<scalar, input_count>& x) const noexcept {
        return predict(x);
    }

    /// x and y are row-major, and must not overlap.
    constexpr void predict_batch(const scalar* x, scalar* y, std::size_t rows) const noexcept {
        if (std::is_constant_evaluated()) {
            for (std::size_t row = 0; row < rows; ++row) predict(x + row * input_count, y + row * output_count);
        } else {
            detail::run_batch_on_widest(&packed_, x, y, rows);
        }
    }

    /// Also gives y. dy_dx has a row of input_count derivatives for each output.
    constexpr void jacobian(const scalar* x, scalar* y, scalar* dy_dx) const noexcept {
        detail::run_jacobian_on_widest(&packed_, x, y, dy_dx);
    }

    /// The derivative of output k by input i is at [k][i].
    constexpr auto jacobian(const values<scalar, input_count>& x) const noexcept {
        std::array<scalar, output_count> y;
        std::array<scalar, output_count * input_count> dy_dx;
        jacobian(x.data(), y.data(), dy_dx.data());
        return std::bit_cast<std::array<std::array<scalar, input_count>, output_count>>(dy_dx);
    }

private:
    detail::packed_network<Network> packed_;
};

template <class T, class... Shape>
constexpr baked<network<T, Shape...>> bake(const network<T, Shape...>& net) noexcept {
    return baked<network<T, Shape...>>(net);
}

/// Packs the weights for this one call. In a loop, bake once and call that `jacobian`.
template <class T, class... Shape>
constexpr auto jacobian(const network<T, Shape...>& net,
                        const std::type_identity_t<values<T, network<T, Shape...>::input_count>>& x) noexcept {
    return bake(net).jacobian(x);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake
