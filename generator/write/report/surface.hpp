#pragma once

/// The toolbox's `plotes`: an error over two weights, as a shaded surface beside its contours.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "report/picture.hpp"

namespace netbake::generator {

struct surface_axis {
    std::string name;
    std::vector<double> values;  ///< at least two, evenly spaced and rising
};

struct error_surface {
    std::string title;
    std::string measure;
    surface_axis x, y;
    std::vector<double> errors{};    ///< finite; a row for each y, a column for each x
    std::optional<point> present{};  ///< the model's own two weights
    std::vector<point> path{};
    std::string note{};

    double at(std::size_t column, std::size_t row) const { return errors[row * x.values.size() + column]; }
};

/// Where on the grid the error is lowest.
point lowest_point(const error_surface& surface);

picture draw_surface(const error_surface& surface);

}  // namespace netbake::generator
