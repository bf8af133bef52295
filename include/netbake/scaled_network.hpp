#pragma once

/// A network that carries its scaling, and so takes and gives the caller's own units wherever it goes: in `train`,
/// `bake`, `write` and `read`.
///
///     const auto fit = train(scaled_network<fitnet<1, 3>>::random(1, samples), samples);
///     double y = fit.net({2031})[0];

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "mapminmax.hpp"
#include "network.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {

namespace detail {

/// The range to scale targets to, so that a last layer with this activation can reach them all.
constexpr value_range reachable_targets(activation last) noexcept {
    const function_facts& facts = activation_facts(last);
    const bool reaches_minus_one = facts.range.low <= -1 && !facts.is_rectifier;
    return {.low = reaches_minus_one ? -1.0 : 0.0, .high = 1};
}

}  // namespace detail

/// The layers of `Network` between a scaling of the inputs and one of the outputs. Its members are those of a model
/// file. It is not derived from `Network`, so that no call can take the weights and silently drop the scaling.
template <class Network>
struct scaled_network {
    using scalar = typename Network::scalar;
    using sample = typename Network::sample;
    static constexpr auto layers = Network::layers;
    static constexpr std::size_t input_count = Network::input_count;
    static constexpr std::size_t output_count = Network::output_count;
    static constexpr std::size_t parameter_count = Network::parameter_count;

    std::array<scalar, parameter_count> parameters{};                    ///< as in `Network`
    std::array<affine_map, input_count> input_scaling{};                 ///< from own units to the first layer's
    std::array<affine_map, output_count> output_scaling{};               ///< from the last layer's units to own ones
    std::optional<std::array<value_range, input_count>> input_ranges{};  ///< in own units, where they are known

    constexpr scaled_network() = default;

    /// Joins layers that work in scaled units, trained or not, to what `mapminmax` measured.
    /// A softmax gives probabilities, so its outputs are never scaled.
    constexpr scaled_network(const Network& net,
                             const sample_scaling<scalar, input_count, output_count>& scaling) noexcept
        : parameters(net.parameters),
          input_scaling(detail::invert_maps(scaling.input.to_own_units)),
          input_ranges(scaling.input_ranges) {
        if constexpr (!detail::ends_in_softmax<Network>) output_scaling = scaling.target.to_own_units;
    }

    /// Starting weights, with a scaling that takes the samples' inputs to -1...1 and their targets to a range that
    /// the last layer can reach.
    static constexpr scaled_network random(std::uint64_t seed, std::span<const sample> samples) noexcept {
        constexpr value_range scaled_inputs{.low = -1, .high = 1};
        constexpr value_range scaled_targets = detail::reachable_targets(layers.back().function);
        return {Network::random(seed), detail::measure_scaling(samples, scaled_inputs, scaled_targets)};
    }

    /// The layers alone. They take and give scaled values.
    constexpr Network without_scaling() const noexcept { return Network(parameters); }

    constexpr std::array<scalar, output_count> operator()(const values<scalar, input_count>& x) const noexcept {
        const auto scaled_x = detail::apply_maps<scalar>(input_scaling, x);
        const auto scaled_y = detail::run_layers<Network>(parameters.data(), scaled_x.data());
        return detail::apply_maps(output_scaling, scaled_y);
    }

    friend constexpr bool operator==(const scaled_network&, const scaled_network&) = default;
};

/// `learn` on a sample in own units. The squared error that it returns is that of the scaled targets.
template <class Network>
constexpr typename Network::scalar learn(scaled_network<Network>& net, const typename Network::sample& example,
                                         typename Network::scalar rate) noexcept {
    const auto x = detail::apply_maps(net.input_scaling, example.input);
    const auto target = detail::apply_maps(detail::invert_maps(net.output_scaling), example.target);
    return detail::learn_sample<Network>(net.parameters.data(), x.data(), target.data(), rate);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake
