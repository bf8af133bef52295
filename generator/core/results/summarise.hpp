#pragma once

/// From a model to the plain summary that callers of the API and the reports see.

#include <netbake/generator/summary.hpp>

#include "model/model.hpp"

namespace netbake::generator {

model_summary summarise(const model& known);

}  // namespace netbake::generator
