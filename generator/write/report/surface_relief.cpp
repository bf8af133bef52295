/// An error surface in three dimensions. It stands in a box, which is seen in parallel projection from above its lowest
/// corner, so that the surface's walls hide as little as they can. The cells are painted from the back to the front.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string_view>
#include <vector>

#include "report/surface_views.hpp"

namespace netbake::generator {
namespace {

/// A place in the box. Each runs from 0 to 1 along one of the three edges that meet in the nearest bottom corner.
struct box_place {
    double right;
    double left;
    double up;
};

// That corner, and its three edges, in pixels.
constexpr point nearest_corner{290, 470};
constexpr point right_edge{280, -105};
constexpr point left_edge{-205, -143};
constexpr double box_height = 180;

point project(box_place place) {
    return {nearest_corner.x + right_edge.x * place.right + left_edge.x * place.left,
            nearest_corner.y + right_edge.y * place.right + left_edge.y * place.left - box_height * place.up};
}

/// A step of a few hundredths of the box straight towards the viewer, which is the direction that `project` maps to 0.
constexpr box_place step_to_viewer() {
    constexpr double share_per_pixel = 1e-4;
    const double right = left_edge.x * share_per_pixel;
    const double left = -right_edge.x * share_per_pixel;
    return {right, left, (right_edge.y * right + left_edge.y * left) / box_height};
}

/// Lambert's law, for a lamp above the viewer's left shoulder. The slopes are in the box's units. Some light reaches
/// every cell, and slopes count for less than they are, so that a steep wall keeps its colour.
double brightness_of(double rightward_slope, double leftward_slope) {
    constexpr double slope_weight = 0.7;
    const double towards_lamp = 0.8 + 0.4 * rightward_slope + 0.05 * leftward_slope;
    const double normal_length = std::hypot(slope_weight * rightward_slope, slope_weight * leftward_slope, 1.0);
    constexpr double ambient = 0.62;
    constexpr double diffuse = 0.44;
    constexpr double deepest_shadow = -0.2;
    return ambient + diffuse * std::max(towards_lamp / normal_length, deepest_shadow);
}

/// Where a value lies among the cells along one axis.
struct cell_place {
    std::size_t cell;
    double share;  ///< of the way across it
};

cell_place locate(const surface_axis& axis, double value) {
    const std::size_t cells = axis.values.size() - 1;
    const double place = std::clamp(scale_of(axis)(value), 0.0, 1.0) * as_double(cells);
    const std::size_t cell = std::min(static_cast<std::size_t>(place), cells - 1);
    return {cell, place - as_double(cell)};
}

/// Bilinear interpolation between the grid's points.
double error_at(const error_surface& surface, point at) {
    const cell_place x = locate(surface.x, at.x);
    const cell_place y = locate(surface.y, at.y);
    const auto [south_west, south_east, north_east, north_west] = corners_of(surface, x.cell, y.cell);
    const double south = std::lerp(south_west.error, south_east.error, x.share);
    const double north = std::lerp(north_west.error, north_east.error, x.share);
    return std::lerp(south, north, y.share);
}

/// One of the two weights, laid along an edge of the box in either direction.
class box_axis {
public:
    box_axis(const surface_axis& axis, bool is_reversed)
        : axis_(axis), scale_(scale_of(axis)), is_reversed_(is_reversed) {}

    /// From 0 at the near end to 1 at the far one.
    double operator()(double weight) const { return is_reversed_ ? 1 - scale_(weight) : scale_(weight); }

    /// How much the weight changes from the near end to the far one.
    double span() const {
        const double length = axis_.values.back() - axis_.values.front();
        return is_reversed_ ? -length : length;
    }

    std::size_t cell_count() const { return axis_.values.size() - 1; }
    std::size_t cell_from_the_back(std::size_t i) const { return is_reversed_ ? i : cell_count() - 1 - i; }
    std::vector<tick> ticks(double pixels) const { return scale_.horizontal_ticks(pixels); }

private:
    const surface_axis& axis_;
    axis_scale scale_;
    bool is_reversed_;
};

bool falls_along_x(const error_surface& surface) {
    const std::size_t last = surface.x.values.size() - 1;
    double rise = 0;
    for (std::size_t row = 0; row < surface.y.values.size(); ++row) rise += surface.at(last, row) - surface.at(0, row);
    return rise < 0;
}

bool falls_along_y(const error_surface& surface) {
    const std::size_t last = surface.y.values.size() - 1;
    double rise = 0;
    for (std::size_t column = 0; column < surface.x.values.size(); ++column) {
        rise += surface.at(column, last) - surface.at(column, 0);
    }
    return rise < 0;
}

/// A grid line across two faces of the box, with its label beside the first end.
void draw_grid_line(picture& canvas, const std::array<box_place, 3>& through, const tick& label, point label_offset,
                    std::string_view anchor) {
    constexpr colour grey = "#d5dae1";
    const std::array pixels{project(through[0]), project(through[1]), project(through[2])};
    canvas.line(pixels, {grey});
    const point label_place{pixels[0].x + label_offset.x, pixels[0].y + label_offset.y};
    canvas.text(label_place, label.label, {.anchor = anchor, .fill = colours::muted});
}

class relief {
public:
    relief(const error_surface& surface, const height_bands& bands)
        : surface_(surface),
          bands_(bands),
          right_(surface.x, falls_along_x(surface)),
          left_(surface.y, falls_along_y(surface)),
          up_({bands.lowest(), bands.highest()}) {}

    void draw(picture& canvas) const {
        draw_box(canvas);
        for (std::size_t j = 0; j < left_.cell_count(); ++j) {
            for (std::size_t i = 0; i < right_.cell_count(); ++i) {
                draw_cell(canvas, corners_of(surface_, right_.cell_from_the_back(i), left_.cell_from_the_back(j)));
            }
        }
        const surface_view view{.pixel_of = [this](point at) { return pixel_of({at, error_at(surface_, at)}); },
                                .is_hidden = [this](point at) { return is_hidden(at); }};
        draw_marks(canvas, surface_, view);
    }

private:
    point pixel_of(surface_point each) const { return project({right_(each.at.x), left_(each.at.y), up_(each.error)}); }

    /// Follows the line of sight from a place on the surface towards the viewer, to see if it passes under the surface.
    bool is_hidden(point at) const {
        constexpr box_place step = step_to_viewer();
        constexpr double grazing_depth = 0.005;  // about a pixel
        const point weight_step{step.right * right_.span(), step.left * left_.span()};
        double sight_height = up_(error_at(surface_, at));
        while (is_on_grid(surface_, at)) {
            if (up_(error_at(surface_, at)) > sight_height + grazing_depth) return true;
            at = {at.x + weight_step.x, at.y + weight_step.y};
            sight_height += step.up;
        }
        return false;
    }

    /// The floor and the two far walls, with their grid lines and titles.
    void draw_box(picture& canvas) const {
        constexpr colour wall = "#f7f8fa";
        const point near = project({0, 0, 0});
        const point right = project({1, 0, 0});
        const point left = project({0, 1, 0});
        const point top_of_left = project({0, 1, 1});
        canvas.polygon({near, right, project({1, 0, 1}), project({1, 1, 1}), top_of_left, left}, wall, colours::faint);

        for (const tick& each : right_.ticks(250)) {
            const double at = right_(each.value);
            draw_grid_line(canvas, {{{at, 0, 0}, {at, 1, 0}, {at, 1, 1}}}, each, {4, 11}, "start");
        }
        for (const tick& each : left_.ticks(220)) {
            const double at = left_(each.value);
            draw_grid_line(canvas, {{{0, at, 0}, {1, at, 0}, {1, at, 1}}}, each, {-6, 11}, "end");
        }
        for (const tick& each : up_.vertical_ticks(box_height)) {
            const double at = up_(each.value);
            draw_grid_line(canvas, {{{0, 1, at}, {1, 1, at}, {1, 0, at}}}, each, {-6, -2}, "end");
        }
        canvas.line(std::array{top_of_left, left, near, right}, {colours::muted});

        // Each title runs parallel to its edge.
        canvas.text({455, 460}, surface_.x.name, {.turn = -21});
        canvas.text({150, 438}, surface_.y.name, {.turn = 35});
        canvas.text({16, 237}, surface_.measure, {.turn = -90});
    }

    void draw_cell(picture& canvas, const cell_corners& corners) const {
        const auto& [south_west, south_east, north_east, north_west] = corners;
        const auto mean_height = [this](const surface_point& a, const surface_point& b) {
            return (up_(a.error) + up_(b.error)) / 2;
        };
        const double eastward_rise = mean_height(south_east, north_east) - mean_height(south_west, north_west);
        const double northward_rise = mean_height(north_west, north_east) - mean_height(south_west, south_east);
        const double rightward_slope = eastward_rise / (right_(south_east.at.x) - right_(south_west.at.x));
        const double leftward_slope = northward_rise / (left_(north_west.at.y) - left_(south_west.at.y));
        const double brightness = brightness_of(rightward_slope, leftward_slope);

        const double error = (south_west.error + south_east.error + north_east.error + north_west.error) / 4;
        canvas.polygon({pixel_of(south_west), pixel_of(south_east), pixel_of(north_east), pixel_of(north_west)},
                       bands_.colour_at(error, brightness), bands_.colour_at(error, 0.9 * brightness));
    }

    const error_surface& surface_;
    const height_bands& bands_;
    box_axis right_;  ///< the surface's x
    box_axis left_;   ///< its y
    axis_scale up_;   ///< its errors
};

}  // namespace

void draw_relief(picture& canvas, const error_surface& surface, const height_bands& bands) {
    relief(surface, bands).draw(canvas);
}

}  // namespace netbake::generator
