#pragma once

/// An error surface as a picture, like `plotes` in MATLAB's toolbox: a shaded relief beside its contours.

#include <string>

#include <netbake/generator/measures.hpp>

#include "report/picture.hpp"

namespace netbake::generator {

picture draw_surface(const error_surface& surface);

/// A line of "x,y,error" for each point of the grid.
std::string surface_csv(const error_surface& surface);

}  // namespace netbake::generator
