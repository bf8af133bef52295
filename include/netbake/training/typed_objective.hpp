#pragma once

/// Presents a typed network and its samples as the `objective` that the trainers work on.

#include <array>
#include <span>
#include <utility>

#include "../scaled_network.hpp"
#include "objective.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// The caller's samples as they are. A pointer spends less of the constant-evaluation budget than a span.
template <class Sample>
struct typed_samples {
    const Sample* first = nullptr;
    size_t count = 0;

    constexpr size_t size() const noexcept { return count; }
    constexpr auto* input(size_t q) const noexcept { return first[q].input.data(); }
    constexpr auto* target(size_t q) const noexcept { return first[q].target.data(); }
};

/// The caller's samples in a scaled network's units. Each is scaled when it is read, since a copy would need the heap.
template <class Network>
struct scaled_samples {
    std::span<const typename Network::sample> given;
    std::array<affine_map, Network::input_count> input_scaling;
    std::array<affine_map, Network::output_count> target_scaling;

    constexpr size_t size() const noexcept { return given.size(); }
    constexpr auto input(size_t q) const noexcept { return apply_maps(input_scaling, given[q].input); }
    constexpr auto target(size_t q) const noexcept { return apply_maps(target_scaling, given[q].target); }
};

/// The samples as the network's layers are to see them.
template <class Network>
constexpr typed_samples<typename Network::sample> samples_for(
    const Network& /*net*/, std::span<const typename Network::sample> samples) noexcept {
    return {samples.data(), samples.size()};
}

template <class Network>
constexpr scaled_samples<Network> samples_for(const scaled_network<Network>& net,
                                              std::span<const typename Network::sample> samples) noexcept {
    return {samples, net.input_scaling, invert_maps(net.output_scaling)};
}

/// Whether the network's error is defined for these targets. A softmax needs probabilities; other layers take any.
template <class Network, sample_source Samples>
constexpr bool check_targets(const Samples& samples) noexcept {
    if constexpr (ends_in_softmax<Network>) {
        for (size_t q = 0; q < samples.size(); ++q) {
            if (!check_probabilities(&samples.target(q)[0], Network::output_count)) return false;
        }
    }
    return true;
}

template <class V, class Network, size_t... L>
constexpr auto place_typed_layers(std::index_sequence<L...>) noexcept {
    using T = lane<V>;
    constexpr column_activation<T> activations[] = {&activate_column<V, formula<T, Network::layers[L].function>>...};
    size_t layers_placed = 0;
    const auto next_activation = [&](activation) { return activations[layers_placed++]; };
    std::array<placed_layer<T>, sizeof...(L)> placed;
    place_layers(Network::layers, next_activation, placed.data());
    return placed;
}

/// A constant of its own, so that training spends neither time nor budget on it.
template <class V, class Network>
inline constexpr auto placed_layers =
    place_typed_layers<V, Network>(std::make_index_sequence<Network::layers.size()>{});

/// The workspace is laid out as `visitor::of` says.
template <class V, class Network, sample_source Samples>
constexpr auto typed_objective(const Samples& training, const Samples& validation, lane<V>* workspace) noexcept {
    return objective<visitor<V>, Samples, typed_pass<V, Network>>{
        visitor<V>::of(Network::layers, placed_layers<V, Network>.data(), workspace), training, validation};
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
