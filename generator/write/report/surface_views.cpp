#include "report/surface_views.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/sampling.hpp"

namespace netbake::generator {
namespace {

/// From dark blue in the valleys to light yellow on the heights, so that the order survives printing in grey.
constexpr std::array<colour, 5> height_colours{"#33508f", "#2a86a8", "#4cb39a", "#b4d673", "#fbe98a"};

/// The path through at most `most_path_points` of its points, with each step cut into pieces so that it hugs the
/// surface.
std::vector<point> subdivided(const std::vector<point>& path) {
    std::vector<point> stops{path.front()};
    for (const std::size_t i : stratified_sample(path.size(), most_path_points)) stops.push_back(path[i]);
    stops.push_back(path.back());

    constexpr std::size_t most_pieces_in_path = 4 * most_path_points;
    constexpr std::size_t most_pieces_in_step = 12;
    const std::size_t pieces = std::min(most_pieces_in_path / stops.size(), most_pieces_in_step);
    std::vector<point> points;
    for (std::size_t step = 1; step < stops.size(); ++step) {
        const point from = stops[step - 1];
        const point to = stops[step];
        for (std::size_t piece = 0; piece <= pieces; ++piece) {
            const double share = as_double(piece) / as_double(pieces);
            points.push_back({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)});
        }
    }
    return points;
}

void draw_path(picture& canvas, const error_surface& surface, const surface_view& view) {
    std::vector<point> whole;
    std::vector<point> visible;
    for (const point at : subdivided(surface.path)) {
        const bool is_drawn = is_on_grid(surface, at);
        whole.push_back(is_drawn ? view.pixel_of(at) : line_break);
        visible.push_back(is_drawn && !view.is_hidden(at) ? whole.back() : line_break);
    }
    // The visible part covers the dashes, and has a white edge to set it off from the surface.
    canvas.line(whole, {.stroke = path_colour, .is_dashed = true});
    canvas.line(visible, {.stroke = colours::paper, .width = 3.6});
    canvas.line(visible, {.stroke = path_colour, .width = 1.8});
    canvas.circle(whole.front(), 4.5, colours::paper, path_colour);
    canvas.circle(whole.back(), 4.5, path_colour, colours::paper);
}

}  // namespace

cell_corners corners_of(const error_surface& surface, std::size_t column, std::size_t row) {
    const auto corner = [&](std::size_t i, std::size_t j) {
        return surface_point{{surface.x.values[i], surface.y.values[j]}, surface.at(i, j)};
    };
    return {corner(column, row), corner(column + 1, row), corner(column + 1, row + 1), corner(column, row + 1)};
}

bool is_on_grid(const error_surface& surface, point at) {
    const auto covers = [](const surface_axis& axis, double value) {
        return value >= axis.values.front() && value <= axis.values.back();
    };
    return covers(surface.x, at.x) && covers(surface.y, at.y);
}

axis_scale scale_of(const surface_axis& axis) { return axis_scale({axis.values.front(), axis.values.back()}); }

height_bands::height_bands(std::vector<double> errors) {
    std::ranges::sort(errors);
    for (std::size_t i = 0; i <= count; ++i) {
        const double for_equal_heights = std::lerp(errors.front(), errors.back(), as_double(i) / count);
        const double for_equal_areas = errors[i * (errors.size() - 1) / count];
        edges_[i] = std::midpoint(for_equal_heights, for_equal_areas);
    }
}

std::string height_bands::colour_of_band(std::size_t band) {
    return blend(height_colours, (as_double(band) + 0.5) / count);
}

std::string height_bands::colour_at(double error, double brightness) const {
    std::size_t band = 0;
    while (band + 1 < count && error > edges_[band + 1]) ++band;
    const double band_height = edges_[band + 1] - edges_[band];
    const double share_of_band = band_height > 0 ? (error - edges_[band]) / band_height : 0;
    return blend(height_colours, (as_double(band) + share_of_band) / count, brightness);
}

void draw_marks(picture& canvas, const error_surface& surface, const surface_view& view) {
    if (!surface.path.empty()) draw_path(canvas, surface, view);
    if (surface.present && is_on_grid(surface, *surface.present)) {
        canvas.circle(view.pixel_of(*surface.present), 4, colours::ink, colours::paper);
    }
    const point lowest = view.pixel_of(surface.lowest);
    canvas.circle(lowest, 8.5, colours::none, colours::paper);
    canvas.circle(lowest, 7, colours::none, colours::ink);
}

}  // namespace netbake::generator
