#pragma once

/// A classifier's confusion matrix: how many rows of each actual label were given each predicted label.

#include <string>
#include <vector>

#include "report/content.hpp"
#include "report/picture.hpp"

namespace netbake::generator {

/// Of very many labels, those in the most mistakes keep a line of their own, and the rest share the last.
picture draw_confusion(const std::vector<std::string>& labels, const evaluated_rows& split);

}  // namespace netbake::generator
