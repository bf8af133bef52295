#pragma once

#include <string_view>

#include "model/graph.hpp"

namespace netbake::generator {

/// Throws, naming the layer, if a weight does not fit the precision. `remark` follows the name of a layer that has had
/// others folded in; scalings are then checked too.
void check_fits(const graph& network, precision number_type, std::string_view remark = "");

graph checked_and_simplified(const graph& network, precision number_type);

}  // namespace netbake::generator
