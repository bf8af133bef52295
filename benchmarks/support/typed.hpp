#pragma once

/// A benchmark's shape as a typed network.

#include <netbake/network.hpp>

#include "shape.hpp"

namespace netbake::benchmarks {

template <std::size_t... L>
auto network_of(std::index_sequence<L...>)
    -> network<scalar, input<inputs>, dense<layers[L].neurons, activation_function<layers[L].function>>...>;

/// The library's network of the contender's shape.
using typed = decltype(network_of(std::make_index_sequence<layers.size()>{}));

}  // namespace netbake::benchmarks
