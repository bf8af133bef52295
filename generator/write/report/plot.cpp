#include "report/plot.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace netbake::generator {
namespace {

/// Keeps the outermost points off the frame, as a share of each axis.
constexpr double axis_margin = 0.04;

struct extents {
    extent x;
    extent y;
};

/// A rule has a place on one axis only, and a bar stands on 0 and has a width.
extents extents_of(const std::vector<series>& contents) {
    extents ranges;
    for (const series& each : contents) {
        for (const point at : each.points) {
            if (each.kind != mark::horizontal_rule) ranges.x.add(at.x);
            if (each.kind != mark::vertical_rule) ranges.y.add(at.y);
            if (each.kind != mark::bars) continue;
            ranges.x.add(at.x - each.bar_width / 2);
            ranges.x.add(at.x + each.bar_width / 2);
            ranges.y.add(0);
        }
    }
    return ranges;
}

/// Leaves room for the title above, the labels of x below, and the labels of y, however wide, on the left.
frame frame_for(const plot& chart) {
    const extents ranges = extents_of(chart.contents);
    const axis_scale x(ranges.x, chart.x.kind, axis_margin);
    const axis_scale y(ranges.y, chart.y.kind, axis_margin);
    const double top = 34;
    const double bottom = chart.size.y - 42;
    const double left = 38 + widest_label(y.vertical_ticks(bottom - top));
    const double right = chart.size.x - 18;
    return {{left, top}, {right, bottom}, x, y};
}

void draw_bars(picture& canvas, const frame& area, const series& bars) {
    for (const point top : bars.points) {
        const point corner = area({top.x - bars.bar_width / 2, top.y});
        const point opposite = area({top.x + bars.bar_width / 2, 0});
        if (std::isfinite(corner.x) && std::isfinite(corner.y)) canvas.box(corner, opposite, bars.shade);
    }
}

void draw_series(picture& canvas, const frame& area, const series& each) {
    std::vector<point> places(each.points.size());
    std::ranges::transform(each.points, places.begin(), area);
    const line_style dashes{.stroke = each.shade, .is_dashed = true};
    const bool is_lone_point = each.kind == mark::line && places.size() == 1;  // as a line it would not show
    switch (is_lone_point ? mark::dots : each.kind) {
    case mark::line: canvas.line(places, {.stroke = each.shade, .width = 1.8}); break;
    case mark::dots: canvas.dots(places, each.shade); break;
    case mark::bars: draw_bars(canvas, area, each); break;
    case mark::ring:
        for (const point at : places) canvas.circle(at, 7, colours::none, each.shade);
        break;
    case mark::horizontal_rule:
        for (const point at : places) canvas.line({area.top_left.x, at.y}, {area.bottom_right.x, at.y}, dashes);
        break;
    case mark::vertical_rule:
        for (const point at : places) canvas.line({at.x, area.top_left.y}, {at.x, area.bottom_right.y}, dashes);
        break;
    }
}

}  // namespace

picture draw(const plot& chart) {
    picture canvas(chart.title, chart.size);
    const frame area = frame_for(chart);
    area.draw_axes(canvas, chart.x.title, chart.y.title);
    for (const series& each : chart.contents) {
        if (each.points.empty()) continue;
        draw_series(canvas, area, each);
        if (!each.name.empty()) canvas.key(each.name, each.kind, each.shade);
    }
    canvas.note(chart.note);
    return canvas;
}

colour colour_of_split(std::string_view name) {
    if (name == "validation") return colours::green;
    if (name == "test") return colours::vermilion;
    return colours::blue;
}

std::string title_for_target(std::string_view subject, const model_summary& summary, std::size_t target) {
    return fmt::format("{}: {}", subject, summary.target_name(target));
}

}  // namespace netbake::generator
