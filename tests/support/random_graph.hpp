#pragma once

/// Random models for property tests. One seed always gives the same model.

#include <cstdint>

#include "model/model.hpp"

namespace netbake::testing {

/// A graph that branches, with steps of every kind. Its inputs range from -1 to 1, and there it is finite.
generator::model random_branching_model(std::uint64_t seed);

/// A chain of up to four dense layers, with any activations, between scalings. Its inputs have ranges of many sizes.
generator::model random_chain_model(std::uint64_t seed);

/// Row-major rows, uniform within the model's ranges, and exact in float.
std::vector<double> random_rows(const generator::model& source, std::size_t count, std::uint64_t seed);

}  // namespace netbake::testing
