#pragma once

#include "model/graph.hpp"

namespace netbake::generator {

/// The same function with less work: scalings folded into the layers beside them, chains of linear layers merged,
/// and neurons dropped that are constant or that nothing reads. Only rounding differs.
graph simplify(graph network);

/// Joins an imported graph's small steps into dense layers. The scalings at its two ends stay apart, for training.
graph into_layers(graph network);

}  // namespace netbake::generator
