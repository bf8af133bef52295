#pragma once

/// Series of points on a pair of axes, and the conventions that all of a report's plots share.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <netbake/generator/summary.hpp>

#include "report/axes.hpp"
#include "report/picture.hpp"

namespace netbake::generator {

/// More dots than this would add to a picture's bytes, and nothing to what it shows.
inline constexpr std::size_t most_dots = 1200;

struct series {
    std::string name;  ///< for the key; empty to stay out of it
    mark kind;
    colour shade;
    std::vector<point> points{};
    double bar_width = 0.8;  ///< in the units of x
};

struct axis {
    std::string title;
    spacing kind = spacing::linear;
};

struct plot {
    std::string title;
    axis x;
    axis y;
    point size = picture_size;
    std::vector<series> contents{};  ///< from the back to the front
    std::string note{};
};

/// The axes fit the points.
picture draw(const plot& chart);

/// Each split has one colour throughout a report.
colour colour_of_split(std::string_view name);

/// "Residuals: pressure"
std::string title_for_target(std::string_view subject, const model_summary& summary, std::size_t target);

}  // namespace netbake::generator
