#pragma once

/// Which inputs matter to a target, and how it responds to each.

#include <vector>

#include "report/content.hpp"
#include "report/picture.hpp"

namespace netbake::generator {

/// A bar for each of the inputs that matter most.
picture plot_importances(const model_summary& summary, const input_influence& influence, const target_influence& shown);

/// A picture for each response: a curve, or a bar for each category. A target's curves all have one vertical scale.
std::vector<picture> plot_input_responses(const model_summary& summary, const target_influence& shown);

}  // namespace netbake::generator
