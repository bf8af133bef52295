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

/// The same for a layer of a program, whose style and arithmetic must allow halves too.
bool gains_from_halves(const program& code, const layer& dense);

/// Rounds each weight to the nearest half, which moves it by at most 2^-11 of itself, or by 2^-29 of the largest.
half_encoding encode_in_halves(float_encoding numbers);

/// Whether `encode_in_halves` would leave these weights as they are.
bool are_exact_in_halves(std::span<const double> weights);

/// Gives halves to each float layer that gains from them, and whose weights they hold exactly.
program with_exact_halves(program code);

/// The stored form of a number that is zero or a normal half.
std::uint16_t bits_of_half(double half);

}  // namespace netbake::generator
