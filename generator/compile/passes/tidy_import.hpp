#pragma once

/// The passes that follow a reader. A reader only translates, so its graph has a step for every small operation in the
/// file: a product, then a bias, then an activation.

#include <span>
#include <string>

#include "model/model.hpp"

namespace netbake::generator {

/// The same model in whole layers and named functions, cut down to the columns `outputs` unless that is empty.
model tidy_import(model translated, std::span<const std::string> outputs = {});

}  // namespace netbake::generator
