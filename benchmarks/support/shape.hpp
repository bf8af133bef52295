#pragma once

/// A contender is compiled once for each shape, which arrives in the macros SCALAR and LAYERS.

#include <array>
#include <netbake/layer_shape.hpp>

namespace netbake::benchmarks {

using scalar = SCALAR;
inline constexpr auto layers = std::to_array<layer_shape>({LAYERS});
inline constexpr std::size_t inputs = layers.front().inputs, outputs = layers.back().neurons;

}  // namespace netbake::benchmarks
