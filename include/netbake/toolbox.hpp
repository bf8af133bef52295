#pragma once

/// The parts of MATLAB's toolbox that are neither a network, an activation nor a trainer.

#include <algorithm>
#include <array>
#include <ranges>
#include <span>

#include "affine_map.hpp"
#include "network.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {

/// The toolbox's network for fitting a function.
template <std::size_t Inputs, std::size_t Hidden = 10, std::size_t Outputs = 1>
using fitnet = network<double, input<Inputs>, dense<Hidden, tansig>, dense<Outputs, purelin>>;

/// The toolbox's classifier. A target is 1 for the sample's class and 0 for the others.
template <std::size_t Inputs, std::size_t Hidden, std::size_t Classes>
using patternnet = network<double, input<Inputs>, dense<Hidden, tansig>, dense<Classes, softmax>>;

namespace detail {

/// A layer's deltas for one sample, for an activation whose slope follows from its output alone.
template <activation Kind>
struct delta_rule {
    /// The output layer: f'(a) * (target - a).
    template <class T, size_t Neurons>
    constexpr std::array<T, Neurons> operator()(const std::array<T, Neurons>& output,
                                                const std::type_identity_t<values<T, Neurons>>& error) const noexcept {
        std::array<T, Neurons> delta{};
        for (size_t n = 0; n < Neurons; ++n) delta[n] = formula<T, Kind>{}.slope(T{}, output[n]) * error[n];
        return delta;
    }

    /// A hidden layer: f'(a) * (W^T next_delta), where the next layer's W has one row for each of its neurons.
    template <class T, size_t Neurons, size_t Next>
    constexpr std::array<T, Neurons> operator()(
        const std::array<T, Neurons>& output, const std::array<T, Next>& next_delta,
        const std::type_identity_t<values<T, Next * Neurons>>& next_weights) const noexcept {
        std::array<T, Neurons> error{};
        for (size_t n = 0; n < Next; ++n) {
            add_scaled<T>(error.data(), next_delta[n], next_weights.data() + n * Neurons, Neurons);
        }
        return (*this)(output, error);
    }
};

}  // namespace detail

inline constexpr detail::delta_rule<activation::purelin> deltalin{};
inline constexpr detail::delta_rule<activation::tansig> deltatan{};
inline constexpr detail::delta_rule<activation::logsig> deltalog{};

/// The summed squared error of one neuron with one input: a row for each bias, and a column for each weight.
template <class T, std::size_t Weights, std::size_t Biases, activation Kind>
constexpr std::array<std::array<T, Weights>, Biases> errsurf(
    std::type_identity_t<std::span<const sample<T, 1, 1>>> samples, const std::array<T, Weights>& weights,
    const std::array<T, Biases>& biases, activation_function<Kind> function) noexcept {
    std::array<std::array<T, Weights>, Biases> surface{};
    for (std::size_t row = 0; row < Biases; ++row) {
        for (std::size_t column = 0; column < Weights; ++column) {
            for (const auto& [x, target] : samples) {
                const T miss = target[0] - function(weights[column] * x[0] + biases[row]);
                surface[row][column] += miss * miss;
            }
        }
    }
    return surface;
}

/// Takes each of a row's values to the network's units, and back. Values beyond the measured range are not clamped.
template <class T, std::size_t Size>
struct row_scaling {
    std::array<affine_map, Size> to_own_units{};

    constexpr std::array<T, Size> operator()(values<T, Size> row) const noexcept {
        for (std::size_t i = 0; i < Size; ++i) row[i] = static_cast<T>(to_own_units[i].inverse()(row[i]));
        return row;
    }

    constexpr std::array<T, Size> reverse(values<T, Size> row) const noexcept {
        for (std::size_t i = 0; i < Size; ++i) row[i] = static_cast<T>(to_own_units[i](row[i]));
        return row;
    }
};

/// What `mapminmax` measured.
template <class T, std::size_t Inputs, std::size_t Outputs>
struct sample_scaling {
    row_scaling<T, Inputs> input;
    row_scaling<T, Outputs> target;

    constexpr sample<T, Inputs, Outputs> operator()(const sample<T, Inputs, Outputs>& given) const noexcept {
        return {input(given.input), target(given.target)};
    }
};

namespace detail {

template <class Samples, class T, size_t Size, class Sample>
constexpr row_scaling<T, Size> measure_rows(const Samples& samples, std::array<T, Size> Sample::* part,
                                            value_range scaled) noexcept {
    row_scaling<T, Size> scaling;
    for (size_t i = 0; i < Size && !std::ranges::empty(samples); ++i) {
        const auto [low, high] =
            std::ranges::minmax_element(samples, {}, [&](const Sample& s) { return (s.*part)[i]; });
        scaling.to_own_units[i] = affine_map::onto_column({((*low).*part)[i], ((*high).*part)[i]}, scaled);
    }
    return scaling;
}

}  // namespace detail

/// The scaling that takes each input's and target's smallest and largest values to the ends of `scaled`.
/// A constant one goes to 0 and comes back as itself. Without samples, nothing is changed.
template <std::ranges::contiguous_range Samples>
[[nodiscard]] constexpr auto mapminmax(const Samples& samples, value_range scaled = {}) noexcept {
    using Sample = std::ranges::range_value_t<Samples>;
    return sample_scaling{detail::measure_rows(samples, &Sample::input, scaled),
                          detail::measure_rows(samples, &Sample::target, scaled)};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake
