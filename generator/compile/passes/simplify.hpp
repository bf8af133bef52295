#pragma once

/// Rewrites that give the same function in fewer steps. Only rounding differs: a rewrite is left undone where it would
/// cancel digits that the graph keeps, or take a weight out of the range of a float.

#include <functional>

#include "model/graph.hpp"

namespace netbake::generator {

/// Says of a layer and its shape whether its weights are worth more as they are than a step that they could absorb.
using layer_test = std::function<bool(const dense_op&, layer_shape)>;

/// The least work: scalings folded into the layers beside them, chains of linear layers merged, and neurons dropped
/// that are constant or that nothing reads. No gain is folded into a layer that passes `keeps_weights`.
graph simplify(graph network, const layer_test& keeps_weights = {});

/// Joins an imported graph's small steps into dense layers, and keeps the layers as their author made them. The
/// scalings at its two ends stay apart, for training.
graph into_layers(graph network);

}  // namespace netbake::generator
