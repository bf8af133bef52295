/// An error surface from above: bands of colour, the contours between them, and their legend. The contours come from
/// marching squares, which cuts each cell where a level crosses its sides.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <fmt/format.h>

#include "report/surface_views.hpp"

namespace netbake::generator {
namespace {

/// A square in the right half of the picture.
constexpr point map_top_left{690, 46};
constexpr point map_bottom_right{1110, 466};

/// Returns the polygon of a cell that lies at or above a level, and adds the cuts through the cell to `contours`.
std::vector<point> part_above(const cell_corners& corners, double level, const frame& area,
                              std::vector<point>& contours) {
    std::vector<point> part;
    std::vector<point> crossings;
    for (std::size_t side = 0; side < corners.size(); ++side) {
        const surface_point& from = corners[side];
        const surface_point& to = corners[(side + 1) % corners.size()];
        const bool starts_above = from.error >= level;
        const bool ends_above = to.error >= level;
        if (starts_above) part.push_back(area(from.at));
        if (starts_above == ends_above) continue;
        const double share = (level - from.error) / (to.error - from.error);
        const point crossing = area({std::lerp(from.at.x, to.at.x, share), std::lerp(from.at.y, to.at.y, share)});
        part.push_back(crossing);
        crossings.push_back(crossing);
    }

    // Crossings go down and up in turn. A cut runs from each that goes down to the next.
    const std::size_t first_descent = corners.front().error >= level ? 0 : 1;
    for (std::size_t i = first_descent; i < crossings.size(); i += 2) {
        contours.insert(contours.end(), {crossings[i], crossings[(i + 1) % crossings.size()], line_break});
    }
    return part;
}

/// Paints from the band's lower edge up, in the cells that reach into the band. Higher bands paint over the excess.
void paint_band(picture& canvas, const error_surface& surface, const height_bands& bands, std::size_t band,
                const frame& area, std::vector<point>& contours) {
    std::vector<std::vector<point>> parts;
    for (std::size_t row = 0; row + 1 < surface.y.values.size(); ++row) {
        for (std::size_t column = 0; column + 1 < surface.x.values.size(); ++column) {
            const cell_corners corners = corners_of(surface, column, row);
            const auto [lowest, highest] = std::ranges::minmax(corners, {}, &surface_point::error);
            const bool reaches_band = highest.error >= bands.edge(band) && lowest.error <= bands.edge(band + 1);
            if (reaches_band) parts.push_back(part_above(corners, bands.edge(band), area, contours));
        }
    }
    canvas.polygons(parts, height_bands::colour_of_band(band));
}

/// Three, and one more for each leading digit that all the errors share.
int digits_for(const height_bands& bands) {
    constexpr int fewest = 3;
    constexpr int most = 9;
    const double spread = bands.highest() - bands.lowest();
    if (spread <= 0) return fewest;
    const auto shared_digits = static_cast<int>(std::log10(bands.highest() / spread));
    return std::clamp(fewest + shared_digits, fewest, most);
}

void draw_legend(picture& canvas, const height_bands& bands) {
    const double left = map_bottom_right.x + 18;
    const double right = left + 16;
    const auto height_of = [](std::size_t edge) {
        return std::lerp(map_bottom_right.y, map_top_left.y, as_double(edge) / height_bands::count);
    };
    for (std::size_t band = 0; band < height_bands::count; ++band) {
        canvas.box({left, height_of(band)}, {right, height_of(band + 1)}, height_bands::colour_of_band(band));
    }
    for (std::size_t edge = 0; edge <= height_bands::count; ++edge) {
        canvas.text({right + 5, height_of(edge)}, fmt::format("{:.{}g}", bands.edge(edge), digits_for(bands)),
                    {.anchor = "start", .fill = colours::muted});
    }
}

}  // namespace

void draw_contours(picture& canvas, const error_surface& surface, const height_bands& bands) {
    const frame area{map_top_left, map_bottom_right, scale_of(surface.x), scale_of(surface.y)};
    canvas.box(area.top_left, area.bottom_right, height_bands::colour_of_band(0));

    std::vector<point> contours;
    const bool is_flat = bands.lowest() == bands.highest();
    if (!is_flat) {
        for (std::size_t band = 1; band < height_bands::count; ++band)
            paint_band(canvas, surface, bands, band, area, contours);
    }
    canvas.line(contours, {.width = 0.4});
    area.draw_axes(canvas, surface.x.name, surface.y.name, colours::none);
    draw_marks(canvas, surface, {.pixel_of = area, .is_hidden = [](point) { return false; }});
    draw_legend(canvas, bands);
}

}  // namespace netbake::generator
