#pragma once

/// Reads the network of a model file, which is either a chain of "layers" or a graph of "steps".

#include "model/graph.hpp"
#include "model_file/json_field.hpp"

namespace netbake::generator {

/// `root` is the file's outermost object. In the graph that comes back, every size fits and every operand exists.
graph read_json_network(const json_field& root);

}  // namespace netbake::generator
