#pragma once

/// The product of a dense layer, for both interpreters and every encoding of weights.
///
/// Each sum starts from its bias and takes the inputs in order, with every product and sum rounded by itself. So every
/// processor gives the same bits, however wide its vectors are.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace netbake::generator {

/// W x + bias for row-major rows of `inputs` values. The weight from input i to neuron n is weights[n * inputs + i].
/// The bias may be empty.
std::vector<double> dense_product(std::span<const double> weights, std::span<const double> bias, std::size_t inputs,
                                  std::span<const double> rows);

/// The same in float.
std::vector<float> dense_product(std::span<const double> weights, std::span<const double> bias, std::size_t inputs,
                                 std::span<const float> rows);

/// The same for whole numbers, whose sums a double holds exactly.
std::vector<double> dense_product(std::span<const std::int16_t> weights, std::size_t inputs,
                                  std::span<const double> rows);

}  // namespace netbake::generator
