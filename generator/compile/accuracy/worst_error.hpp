#pragma once

/// Finds a program's largest error: on the user's rows, near them, or anywhere in the box of inputs.
///
/// The worst errors lie in corners and on narrow ridges, which uniform samples miss. So a search tries corners and
/// samples first, and then climbs from the worst of them. Rounding makes the error too jagged for gradients, so it
/// climbs by random steps of every size. What it finds is an error that does occur, and no proof that none is larger.

#include <span>

#include "input_box.hpp"
#include "program/program.hpp"

namespace netbake::generator {

/// How far from a row of the data counts as near it, as a share of each input's range.
inline constexpr double near_share = 0.05;

/// A search does not find the very worst error. So a tolerance holds only if what it finds is this far within it.
inline constexpr double search_margin = 1.15;

// `data` is row-major, and lies within the box. The same arguments always give the same result.

/// With integer products in a float program, this includes a margin for inputs that a target rounds to other levels.
double worst_on_data(const graph& reference, const program& code, std::span<const double> data);

double worst_near_data(const graph& reference, const program& code, const input_box& box, std::span<const double> data);

/// The data may be empty. If not, it gives the search further places to start from.
double worst_in_box(const graph& reference, const program& code, const input_box& box, std::span<const double> data);

}  // namespace netbake::generator
