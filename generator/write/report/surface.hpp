#pragma once

/// The toolbox's `plotes`: an error over two weights, as a shaded surface beside its contours.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "report/picture.hpp"

namespace netbake::generator {

/// Where on the grid the error is lowest.
point lowest_point(const error_surface& surface);

picture draw_surface(const error_surface& surface);

}  // namespace netbake::generator
