#pragma once

/// The pictures of a report that have no axes.

#include "report/plots.hpp"

namespace netbake::generator {

/// The inputs and each dense layer as a column of neurons.
picture draw_network(const model& known);

picture draw_confusion(const model& classifier, const predicted_rows& split);

}  // namespace netbake::generator
