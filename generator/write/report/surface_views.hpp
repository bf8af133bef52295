#pragma once

/// The two views of an error surface, and what they share: its cells, its colours and the marks on it.

#include <array>
#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include <netbake/generator/measures.hpp>

#include "report/axes.hpp"
#include "report/picture.hpp"

namespace netbake::generator {

inline constexpr colour path_colour = "#d7301f";
inline constexpr std::size_t most_path_points = 1000;

/// Breaks a line in two.
inline constexpr point line_break{std::numeric_limits<double>::quiet_NaN(), 0};

/// A pair of weights, and the error there.
struct surface_point {
    point at;
    double error;
};

/// Anticlockwise, from the corner with the lowest x and y.
using cell_corners = std::array<surface_point, 4>;

cell_corners corners_of(const error_surface& surface, std::size_t column, std::size_t row);

bool is_on_grid(const error_surface& surface, point at);

axis_scale scale_of(const surface_axis& axis);

/// Divides the errors into bands of colour. Their edges lie halfway between those that would give bands of equal height
/// and those that would give bands of equal area, so that valleys and walls both show.
class height_bands {
public:
    static constexpr std::size_t count = 14;

    explicit height_bands(std::vector<double> errors);

    /// Band `i` lies between the edges `i` and `i + 1`.
    double edge(std::size_t i) const { return edges_[i]; }
    double lowest() const { return edges_.front(); }
    double highest() const { return edges_.back(); }

    static std::string colour_of_band(std::size_t band);

    /// Changes smoothly with the error, and agrees with the colour of each band in its middle.
    std::string colour_at(double error, double brightness) const;

private:
    std::array<double, count + 1> edges_{};
};

/// How one view shows a pair of weights that is on the grid.
struct surface_view {
    std::function<point(point)> pixel_of;
    std::function<bool(point)> is_hidden;
};

/// The path, the model's own weights and the lowest point. The path is dashed where the surface hides it.
void draw_marks(picture& canvas, const error_surface& surface, const surface_view& view);

/// The left half of the picture: the surface in three dimensions.
void draw_relief(picture& canvas, const error_surface& surface, const height_bands& bands);

/// The right half: the surface from above.
void draw_contours(picture& canvas, const error_surface& surface, const height_bands& bands);

}  // namespace netbake::generator
