#pragma once

/// Rewrites that give the same function in fewer steps. Only rounding differs: a rewrite is left undone where it would
/// cancel digits that the graph keeps, or take a weight out of the range of a float.

#include "model/graph.hpp"

namespace netbake::generator {

/// The least work: scalings folded into the layers beside them, chains of linear layers merged, and neurons dropped
/// that are constant or that nothing reads.
graph simplify(graph network);

/// Joins an imported graph's small steps into dense layers, and keeps the layers as their author made them. The
/// scalings at its two ends stay apart, for training.
graph into_layers(graph network);

}  // namespace netbake::generator
