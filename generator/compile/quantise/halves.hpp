#pragma once

/// Stores a layer's weights as IEEE halves. A call on a network that overflows the first-level cache waits for its
/// weights, and so gains from their being half the size. Only the vector kernels read halves, and only in float.

#include <cstddef>
#include <cstdint>
#include <span>

#include "program/program.hpp"

namespace netbake::generator {

/// Whether the kernels can read a layer of this shape as halves, and gain by it in a network of so many weights.
bool gains_from_halves(layer_shape shape, std::size_t network_weights);

/// Whether each weight is a half that is zero or normal, times one power of two that they all share.
bool are_exact_in_halves(std::span<const double> weights);

/// Gives halves to each float layer that gains from them, and whose weights they hold exactly.
program with_exact_halves(program code);

/// The stored form of a number that is zero or a normal half.
std::uint16_t bits_of_half(double half);

}  // namespace netbake::generator
