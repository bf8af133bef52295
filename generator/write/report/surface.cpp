#include "report/surface.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include <fmt/format.h>

#include "report/thinning.hpp"

namespace netbake::generator {
namespace {

constexpr std::array height_colours{0x33508fU, 0x2a86a8U, 0x4cb39aU, 0xb4d673U, 0xfbe98aU};
constexpr std::size_t band_count = 14, most_path_points = 1000;
constexpr colour path_colour = "#d7301f";
constexpr point gap{std::numeric_limits<double>::quiet_NaN(), 0};

double real(std::size_t count) { return static_cast<double>(count); }

scale scale_of(const surface_axis& axis) { return scale({axis.values.front(), axis.values.back()}); }

/// The edges of the colour bands. Halfway between equal heights and equal areas, they show valleys and walls alike.
std::vector<double> band_edges(std::vector<double> errors) {
    std::ranges::sort(errors);
    std::vector<double> edges(band_count + 1);
    for (std::size_t i = 0; i <= band_count; ++i) {
        edges[i] = std::midpoint(std::lerp(errors.front(), errors.back(), real(i) / band_count),
                                 errors[i * (errors.size() - 1) / band_count]);
    }
    return edges;
}

std::string band_colour(std::size_t band) { return blend(height_colours, (real(band) + 0.5) / band_count); }

/// From 0 to 1, so that each band has an equal share.
double place_in_bands(std::span<const double> edges, double value) {
    std::size_t band = 0;
    while (band + 1 < band_count && value > edges[band + 1]) ++band;
    const double depth = edges[band + 1] - edges[band];
    return (real(band) + (depth > 0 ? (value - edges[band]) / depth : 0)) / band_count;
}

struct corner {
    point at;
    double error;
};

/// A cell's corners, in turn.
std::array<corner, 4> corners_of(const error_surface& surface, std::size_t column, std::size_t row) {
    const auto of = [&](std::size_t i, std::size_t j) {
        return corner{{surface.x.values[i], surface.y.values[j]}, surface.at(i, j)};
    };
    return {of(column, row), of(column + 1, row), of(column + 1, row + 1), of(column, row + 1)};
}

/// Interpolated between the grid's points.
double height_at(const error_surface& surface, point at) {
    const auto locate = [](const surface_axis& axis, double value) {
        const double place = std::clamp(scale_of(axis)(value), 0.0, 1.0) * real(axis.values.size() - 1);
        const std::size_t cell = std::min(static_cast<std::size_t>(place), axis.values.size() - 2);
        return std::pair{cell, place - real(cell)};
    };
    const auto [column, across] = locate(surface.x, at.x);
    const auto [row, up] = locate(surface.y, at.y);
    const auto [a, b, c, d] = corners_of(surface, column, row);
    return std::lerp(std::lerp(a.error, b.error, across), std::lerp(d.error, c.error, across), up);
}

bool is_on_grid(const error_surface& surface, point at) {
    return at.x >= surface.x.values.front() && at.x <= surface.x.values.back() && at.y >= surface.y.values.front() &&
           at.y <= surface.y.values.back();
}

/// Draws the path and the marked points on either view. What the surface hides is dashed.
void draw_marks(picture& canvas, const error_surface& surface, const std::function<point(point)>& project,
                const std::function<bool(point)>& is_hidden) {
    const auto place = [&](point at) { return is_on_grid(surface, at) ? project(at) : gap; };
    if (!surface.path.empty()) {
        std::vector<point> stops{surface.path.front()}, route, in_view;
        for (const std::size_t i : spread_over(surface.path.size(), most_path_points)) stops.push_back(surface.path[i]);
        stops.push_back(surface.path.back());
        const std::size_t pieces =
            std::min<std::size_t>(4 * most_path_points / stops.size(), 12);  // to hug the surface
        for (std::size_t i = 1; i < stops.size(); ++i) {
            for (std::size_t piece = 0; piece <= pieces; ++piece) {
                const double part = real(piece) / real(pieces);
                const point at{std::lerp(stops[i - 1].x, stops[i].x, part),
                               std::lerp(stops[i - 1].y, stops[i].y, part)};
                route.push_back(place(at));
                in_view.push_back(is_on_grid(surface, at) && !is_hidden(at) ? route.back() : gap);
            }
        }
        canvas.line(route, {path_colour, 1, true});
        canvas.line(in_view, {paper, 3.6});
        canvas.line(in_view, {path_colour, 1.8});
        canvas.circle(route.front(), 4.5, paper, path_colour);
        canvas.circle(route.back(), 4.5, path_colour, paper);
    }
    if (surface.present) canvas.circle(place(*surface.present), 4, ink, paper);
    for (const auto& [radius, shade] : {std::pair{8.5, paper}, std::pair{7.0, ink}})
        canvas.circle(place(lowest_point(surface)), radius, "none", shade);
}

/// The surface in a box that is seen from above its lowest corner, so that the walls hide as little as they can.
class relief {
public:
    relief(const error_surface& surface, std::span<const double> edges)
        : surface_(surface),
          edges_(edges),
          x_(scale_of(surface.x)),
          y_(scale_of(surface.y)),
          z_({edges.front(), edges.back()}) {
        double lean_x = 0, lean_y = 0;
        for (std::size_t row = 0; row < rows(); ++row) lean_x += surface.at(columns() - 1, row) - surface.at(0, row);
        for (std::size_t column = 0; column < columns(); ++column)
            lean_y += surface.at(column, rows() - 1) - surface.at(column, 0);
        flips_x_ = lean_x < 0;
        flips_y_ = lean_y < 0;
    }

    void draw(picture& canvas) const {
        draw_box(canvas);
        for (std::size_t row = rows() - 1; row-- > 0;) {  // from the back to the front
            for (std::size_t column = columns() - 1; column-- > 0;)
                draw_cell(canvas, flips_x_ ? columns() - 2 - column : column, flips_y_ ? rows() - 2 - row : row);
        }
        draw_marks(
            canvas, surface_, [this](point at) { return project({at, height_at(surface_, at)}); },
            [this](point at) { return is_hidden(at); });
    }

private:
    std::size_t columns() const { return surface_.x.values.size(); }
    std::size_t rows() const { return surface_.y.values.size(); }

    /// The box runs from 0 to 1: to the right, to the left and up, from its nearest corner.
    static point project(double right, double left, double up) {
        return {290 + 280 * right - 205 * left, 470 - 105 * right - 143 * left - 180 * up};
    }

    /// A short step that `project` does not see: straight towards the viewer.
    static constexpr double step_right = -0.0205, step_left = -0.028,
                            step_up = -(105 * step_right + 143 * step_left) / 180;

    double rightwards(double x) const { return flips_x_ ? 1 - x_(x) : x_(x); }
    double leftwards(double y) const { return flips_y_ ? 1 - y_(y) : y_(y); }
    point project(corner each) const { return project(rightwards(each.at.x), leftwards(each.at.y), z_(each.error)); }

    bool is_hidden(point at) const {
        const auto length = [](const surface_axis& axis, bool flips) {
            return (axis.values.back() - axis.values.front()) * (flips ? -1 : 1);
        };
        const point step{step_right * length(surface_.x, flips_x_), step_left * length(surface_.y, flips_y_)};
        for (double sight = z_(height_at(surface_, at)); is_on_grid(surface_, at); sight += step_up) {
            if (z_(height_at(surface_, at)) > sight + 0.005) return true;
            at = {at.x + step.x, at.y + step.y};
        }
        return false;
    }

    void draw_box(picture& canvas) const {
        const std::vector<point> outline{project(0, 0, 0), project(1, 0, 0), project(1, 0, 1),
                                         project(1, 1, 1), project(0, 1, 1), project(0, 1, 0)};
        canvas.area({&outline, 1}, "#f7f8fa", faint);
        const auto rule = [&](const tick& each, std::array<point, 3> through, point offset, std::string_view anchor) {
            canvas.line(through, {"#d5dae1"});
            canvas.text({through[0].x + offset.x, through[0].y + offset.y}, each.label, {anchor, muted});
        };
        for (const tick& each : x_.ticks(250, true)) {
            const double at = rightwards(each.value);
            rule(each, {project(at, 0, 0), project(at, 1, 0), project(at, 1, 1)}, {4, 11}, "start");
        }
        for (const tick& each : y_.ticks(220, true)) {
            const double at = leftwards(each.value);
            rule(each, {project(0, at, 0), project(1, at, 0), project(1, at, 1)}, {-6, 11}, "end");
        }
        for (const tick& each : z_.ticks(180, false)) {
            const double at = z_(each.value);
            rule(each, {project(0, 1, at), project(1, 1, at), project(1, 0, at)}, {-6, -2}, "end");
        }
        canvas.line(std::array{outline[4], outline[5], outline[0], outline[1]}, {muted});
        canvas.text({455, 460}, surface_.x.name, {.turn = -21});
        canvas.text({150, 438}, surface_.y.name, {.turn = 35});
        canvas.text({16, 237}, surface_.measure, {.turn = -90});
    }

    /// Lit from above the viewer's left shoulder.
    void draw_cell(picture& canvas, std::size_t column, std::size_t row) const {
        const std::array<corner, 4> corners = corners_of(surface_, column, row);
        const auto& [a, b, c, d] = corners;
        const double to_right =
            (z_(b.error) + z_(c.error) - z_(a.error) - z_(d.error)) / 2 / (rightwards(b.at.x) - rightwards(a.at.x));
        const double to_left =
            (z_(c.error) + z_(d.error) - z_(a.error) - z_(b.error)) / 2 / (leftwards(d.at.y) - leftwards(a.at.y));
        const double light = (0.8 + 0.4 * to_right + 0.05 * to_left) / std::hypot(0.7 * to_right, 0.7 * to_left, 1.0);
        const double height = place_in_bands(edges_, (a.error + b.error + c.error + d.error) / 4);
        const double brightness = 0.62 + 0.44 * std::max(light, -0.2);
        const std::vector<point> outline{project(a), project(b), project(c), project(d)};
        canvas.area({&outline, 1}, blend(height_colours, height, brightness),
                    blend(height_colours, height, 0.9 * brightness));
    }

    const error_surface& surface_;
    std::span<const double> edges_;
    scale x_, y_, z_;
    bool flips_x_ = false, flips_y_ = false;
};

/// Marching squares: returns the part of a cell at or above a level, and adds the cuts through it to `contour`.
std::vector<point> part_above(const std::array<corner, 4>& corners, double level, const frame& area,
                              std::vector<point>& contour) {
    std::vector<point> part, crossings;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const corner &from = corners[i], &to = corners[(i + 1) % corners.size()];
        if (from.error >= level) part.push_back(area(from.at));
        if ((from.error >= level) == (to.error >= level)) continue;
        const double share = (level - from.error) / (to.error - from.error);
        part.push_back(area({std::lerp(from.at.x, to.at.x, share), std::lerp(from.at.y, to.at.y, share)}));
        crossings.push_back(part.back());
    }
    for (std::size_t i = corners[0].error >= level ? 0 : 1; i < crossings.size(); i += 2)
        contour.insert(contour.end(), {crossings[i], crossings[(i + 1) % crossings.size()], gap});
    return part;
}

void draw_contours(picture& canvas, const error_surface& surface, std::span<const double> edges) {
    const frame area{{690, 46}, {1110, 466}, scale_of(surface.x), scale_of(surface.y)};
    canvas.box(area.top_left, area.bottom_right, band_colour(0));
    std::vector<point> contours;
    for (std::size_t band = 1; band < band_count && edges.front() < edges.back(); ++band) {
        std::vector<std::vector<point>> parts;
        for (std::size_t row = 0; row + 1 < surface.y.values.size(); ++row) {
            for (std::size_t column = 0; column + 1 < surface.x.values.size(); ++column) {
                const std::array<corner, 4> corners = corners_of(surface, column, row);
                const auto [low, high] = std::ranges::minmax(corners, {}, &corner::error);
                if (high.error >= edges[band] && low.error <= edges[band + 1])
                    parts.push_back(part_above(corners, edges[band], area, contours));
            }
        }
        canvas.area(parts, band_colour(band));
    }
    canvas.line(contours, {ink, 0.4});
    area.draw_axes(canvas, surface.x.name, surface.y.name, "none");
    draw_marks(canvas, surface, area, [](point) { return false; });

    const auto height = [&](std::size_t edge) {
        return std::lerp(area.bottom_right.y, area.top_left.y, real(edge) / band_count);
    };
    const double spread = edges.back() - edges.front();
    const int digits = spread > 0 ? std::clamp(3 + static_cast<int>(std::log10(edges.back() / spread)), 3, 9) : 3;
    for (std::size_t band = 0; band < band_count; ++band)
        canvas.box({1128, height(band)}, {1144, height(band + 1)}, band_colour(band));
    for (std::size_t edge = 0; edge <= band_count; ++edge)
        canvas.text({1149, height(edge)}, fmt::format("{:.{}g}", edges[edge], digits), {"start", muted});
}

}  // namespace

point lowest_point(const error_surface& surface) {
    const auto index = static_cast<std::size_t>(std::ranges::min_element(surface.errors) - surface.errors.begin());
    return {surface.x.values[index % surface.x.values.size()], surface.y.values[index / surface.x.values.size()]};
}

picture draw_surface(const error_surface& surface) {
    picture canvas(surface.title, {1232, 512});
    const std::vector<double> edges = band_edges(surface.errors);
    relief(surface, edges).draw(canvas);
    draw_contours(canvas, surface, edges);

    canvas.key(fmt::format("lowest on the grid: {:.5g}", edges.front()), mark::ring, ink);
    if (surface.present) canvas.key("the model", mark::dots, ink);
    if (!surface.path.empty()) {
        canvas.key("start", mark::ring, path_colour);
        canvas.key("path", mark::line, path_colour);
        canvas.key("behind the surface", mark::level, path_colour);
        canvas.key("end", mark::dots, path_colour);
    }
    canvas.note(surface.note);
    if (surface.path.size() > most_path_points)
        canvas.note(fmt::format("The path is drawn through {} of its points.", most_path_points));
    if (!std::ranges::all_of(surface.path, [&](point at) { return is_on_grid(surface, at); }))
        canvas.note("Part of the path lies outside these ranges.");
    return canvas;
}

}  // namespace netbake::generator
