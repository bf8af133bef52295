// Finding out whether a positive target is better fitted as a logarithm, by fitting a small network both ways. The
// target's values alone cannot tell: noise that is added near zero spans decades just as a reaction rate does.
#pragma once

#include <span>

namespace netbake::generator {

/// Takes at least four rows in random order, with scaled, row-major inputs. `small_value` is the target's 5th
/// percentile.
bool gains_from_logarithm(std::span<const double> inputs, std::span<const double> target, double small_value);

}  // namespace netbake::generator
