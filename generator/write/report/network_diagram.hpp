#pragma once

/// A network as columns of neurons, one for the inputs and one for each dense layer, with a line for each weight.

#include "model/model.hpp"
#include "report/picture.hpp"

namespace netbake::generator {

/// Of a large network it draws the first neurons and layers, and says so.
picture draw_network(const model& known);

}  // namespace netbake::generator
