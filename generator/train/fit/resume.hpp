// Why training that goes on from a given model may learn little. It keeps that model's scaling, which was chosen for
// other rows.
#pragma once

#include <string>
#include <vector>

#include "model/dataset.hpp"
#include "model/model.hpp"

namespace netbake::generator {

/// Names the first input that the model's scaling erases, and, if the result `kept_weights` of that model, the first
/// whose values are far from those that the weights suit. The model must be a layer stack.
std::vector<std::string> notes_on_resuming(const model& start, const dataset& data, bool kept_weights);

}  // namespace netbake::generator
