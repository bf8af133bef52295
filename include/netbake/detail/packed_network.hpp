#pragma once

/// The numbers that a baked network holds: the same arrays that the generator would print. The code for every
/// instruction set reads this one copy. baked_steps.hpp and scaled_steps.hpp have that code.

#include <array>
#include <boost/hana/at.hpp>
#include <boost/hana/basic_tuple.hpp>
#include <cstddef>
#include <span>
#include <utility>

#include "../affine_map.hpp"
#include "../scaled_network.hpp"
#include "maths.hpp"
#include "plan.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// The lanes of the widest vector that may read the arrays. It does not depend on whether this file dispatches, so that
/// a baked network has one layout in files with and without optimisation.
#if defined(__x86_64__) && NETBAKE_VECTOR_BYTES
template <class T>
inline constexpr size_t widest_lanes = 64 / sizeof(T);
#else
template <class T>
inline constexpr size_t widest_lanes = kernels::native_lanes<T>;
#endif

/// The arrays of a network's layer L.
template <class Network, size_t L>
struct packed_layer {
    using T = typename Network::scalar;
    static constexpr layer_shape shape = Network::layers[L];
    static constexpr kernels::packing order{shape.inputs, shape.neurons, plan_group(shape, sizeof(T)), sizeof(T)};

    alignas(widest_lanes<T> * sizeof(T)) T weights[order.weight_count()]{};
    T bias[order.bias_count()]{};

    constexpr void take_parameters(const Network& net) noexcept {
        const T* const own = net.parameters.data() + count_parameters(std::span(Network::layers).first(L));
        pack(order, own, weights);
        if (shape.has_bias) copy(bias, own + shape.weight_count(), shape.neurons);
    }
};

template <class Network, class = std::make_index_sequence<Network::layers.size()>>
struct packed_layers;

template <class Network, size_t... L>
struct packed_layers<Network, std::index_sequence<L...>> {
    boost::hana::basic_tuple<packed_layer<Network, L>...> layers{};

    constexpr explicit packed_layers(const Network& net) noexcept {
        (boost::hana::at_c<L>(layers).take_parameters(net), ...);
    }
};

/// A scaling of rows of Width values, in the network's own number type. Each list goes on into the following rows, so
/// that a vector may start at any column.
template <class T, size_t Width>
struct packed_scaling {
    static constexpr size_t length = Width + widest_lanes<T>;
    T offsets[length]{};
    T gains[length]{};
    T shifts[length]{};

    constexpr explicit packed_scaling(const std::array<affine_map, Width>& maps) noexcept {
        for (size_t k = 0; k < length; ++k) {
            const affine_map& map = maps[k % Width];
            offsets[k] = static_cast<T>(map.offset);
            gains[k] = static_cast<T>(map.gain);
            // The shift makes up for the rounding of the offset.
            shifts[k] = static_cast<T>(map(offsets[k]));
        }
    }
};

template <class Network>
struct packed_scaled_layers {
    packed_layers<Network> unscaled;
    packed_scaling<typename Network::scalar, Network::input_count> input_scaling;
    packed_scaling<typename Network::scalar, Network::output_count> output_scaling;

    constexpr explicit packed_scaled_layers(const scaled_network<Network>& net) noexcept
        : unscaled(net.without_scaling()), input_scaling(net.input_scaling), output_scaling(net.output_scaling) {}
};

template <class Network>
struct packed_form_of {
    using type = packed_layers<Network>;
};
template <class Network>
struct packed_form_of<scaled_network<Network>> {
    using type = packed_scaled_layers<Network>;
};

/// All that `bake` keeps of a network, with or without a scaling.
template <class Network>
using packed_network = typename packed_form_of<Network>::type;

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
