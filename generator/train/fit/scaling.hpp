// Scaling row-major values, column by column. Trainers and starting weights expect values of about 1 in size.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "model/graph.hpp"
#include "model/rows.hpp"
#include "support/choices.hpp"

namespace netbake::generator {

/// To -1...1; to mean 0 and standard deviation 1; or not at all.
enum class scaling { minmax, standard, none };

inline constexpr auto scaling_names = std::to_array<named<scaling>>({
    {"minmax", scaling::minmax},
    {"standard", scaling::standard},
    {"none", scaling::none},
});

/// The map from the user's units to the network's. A constant column maps to 0, whatever its later values.
std::optional<affine_op> input_scaling_for(scaling kind, std::span<const double> inputs, std::size_t width);

/// The map from the network's units to the user's. A constant target maps back to itself.
std::optional<affine_op> output_scaling_for(scaling kind, std::span<const double> targets, std::size_t width);

void apply_scaling(const affine_op& map, std::span<double> values);

}  // namespace netbake::generator
