#pragma once

#include <span>
#include <string>

#include "model/model.hpp"
#include "support/error.hpp"

namespace netbake::generator {

/// The model with only these of the columns that `predict` writes, in this order, and without the work for the others.
model with_outputs(model whole, std::span<const std::string> wanted);

error no_such_output(const std::string& wanted, std::span<const std::string> names);

}  // namespace netbake::generator
