#pragma once

/// Gives an activation its shorter, hidden formula where only dense layers read its values, and no accuracy is lost
/// that matters. netbake/kernels/functions/definition.hpp says what such a formula is.

#include <span>

#include "model/graph.hpp"
#include "program/program.hpp"

namespace netbake::generator {

/// A formula that loses the digits of its tail can ruin a network whose neurons work there, with large weights after
/// them. So those are taken only if the row-major typical rows show that they do no harm, and never without rows.
program with_hidden_formulas(program code, const graph& reference, std::span<const double> typical_rows);

}  // namespace netbake::generator
