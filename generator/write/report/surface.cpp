#include "report/surface.hpp"

#include <algorithm>
#include <cstddef>

#include <fmt/format.h>

#include "report/surface_views.hpp"

namespace netbake::generator {

picture draw_surface(const error_surface& surface) {
    picture canvas(surface.title, {page_width, 512});
    const height_bands bands(surface.errors);
    draw_relief(canvas, surface, bands);
    draw_contours(canvas, surface, bands);

    canvas.key(fmt::format("lowest on the grid: {:.5g}", bands.lowest()), mark::ring, colours::ink);
    if (surface.present) canvas.key("the model", mark::dots, colours::ink);
    if (!surface.path.empty()) {
        canvas.key("start", mark::ring, path_colour);
        canvas.key("path", mark::line, path_colour);
        canvas.key("behind the surface", mark::horizontal_rule, path_colour);
        canvas.key("end", mark::dots, path_colour);
    }

    canvas.note(surface.note);
    if (surface.path.size() > most_path_points) {
        canvas.note(fmt::format("The path is drawn through {} of its points.", most_path_points));
    }
    const bool stays_on_grid = std::ranges::all_of(surface.path, [&](point at) { return is_on_grid(surface, at); });
    if (!stays_on_grid) canvas.note("Part of the path lies outside these ranges.");
    return canvas;
}

std::string surface_csv(const error_surface& surface) {
    std::string text = "x,y,error\n";
    for (std::size_t row = 0; row < surface.y.values.size(); ++row) {
        for (std::size_t column = 0; column < surface.x.values.size(); ++column) {
            text += fmt::format("{},{},{}\n", surface.x.values[column], surface.y.values[row], surface.at(column, row));
        }
    }
    return text;
}

}  // namespace netbake::generator
