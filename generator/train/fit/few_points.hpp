// The weight decay for a table that is many readings of a few points.
//
// A network with about as many weights as there are points passes through them all and swings in between. Held-out
// points show little of that, since on a grid they lie in line with the others.
#pragma once

#include <optional>

#include "fit/fit.hpp"
#include "model/dataset.hpp"

namespace netbake::generator {

/// The strongest decay that fits the validation points closely, or else the one that fits them best. Nothing for a
/// classifier, if the trainer is not left open, or unless most rows are copies and the points are few for this model.
/// The dataset must have its groups. The test rows have no say.
std::optional<double> decay_for_points(const model& start, const dataset& data, const fit_options& options);

}  // namespace netbake::generator
