#pragma once

/// Cuts a model down to the outputs that a user asks for.

#include <span>
#include <string>

#include "model/model.hpp"

namespace netbake::generator {

/// The model with only these of its prediction's columns, in this order, and without the work for the others. It stays
/// whole if none is named, and if a classifier's label is, since that needs the value of every class.
model with_outputs(model whole, std::span<const std::string> wanted);

}  // namespace netbake::generator
