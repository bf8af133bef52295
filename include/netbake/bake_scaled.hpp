#pragma once

/// `bake` for a `scaled_network`. Its inputs, outputs and derivatives are in the caller's own units.

#include "bake.hpp"
#include "scaled_network.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {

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
