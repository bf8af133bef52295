#include "report/picture.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "report/markup.hpp"
#include "text/templates.hpp"

namespace netbake::generator {
namespace {

constexpr double side_margin = 12;

bool is_finite(point at) { return std::isfinite(at.x) && std::isfinite(at.y); }

/// The `d` attribute of an SVG path: M moves the pen, and L draws to a place.
std::string path_through(std::span<const point> points) {
    std::string path;
    bool pen_is_down = false;
    for (const point at : points) {
        if (is_finite(at)) path += fmt::format("{}{:.1f} {:.1f}", pen_is_down ? 'L' : 'M', at.x, at.y);
        pen_is_down = is_finite(at);
    }
    return path;
}

/// The red (0), green (1) or blue (2) of "#rrggbb", from 0 to 255.
double channel_of(colour shade, std::size_t channel) {
    const std::string digits(shade.substr(1 + 2 * channel, 2));
    return std::stoi(digits, nullptr, 16);
}

}  // namespace

std::string blend(std::span<const colour> stops, double position, double brightness) {
    const double place = std::clamp(position, 0.0, 1.0) * as_double(stops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    const double share = place - as_double(stop);
    std::string code = "#";
    for (std::size_t channel = 0; channel < 3; ++channel) {
        const double level = std::lerp(channel_of(stops[stop], channel), channel_of(stops[stop + 1], channel), share);
        code += fmt::format("{:02x}", std::lround(std::min(brightness * level, 255.0)));
    }
    return code;
}

void picture::text(point at, std::string_view words, const text_style& style) {
    std::string transform = fmt::format("translate({:.1f} {:.1f})", at.x, at.y);
    if (style.turn != 0) transform += fmt::format(" rotate({})", style.turn);
    body_ += fmt::format("<text transform=\"{}\" y=\"4\" text-anchor=\"{}\" fill=\"{}\">{}</text>\n", transform,
                         style.anchor, style.fill, escaped(shortened(words, style.letters)));
}

void picture::line(std::span<const point> points, const line_style& style) {
    const std::string_view dashes = style.is_dashed ? R"( stroke-dasharray="5 4")" : "";
    body_ += fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{:.2g}\"{}/>\n",
                         path_through(points), style.stroke, style.width, dashes);
}

void picture::polygons(std::span<const std::vector<point>> outlines, colour fill, colour outline) {
    std::string path;
    for (const std::vector<point>& corners : outlines) path += path_through(corners) + 'Z';
    body_ += fmt::format("<path d=\"{}\" fill=\"{}\" stroke=\"{}\"/>\n", path, fill, outline);
}

void picture::polygon(const std::vector<point>& corners, colour fill, colour outline) {
    polygons({&corners, 1}, fill, outline);
}

void picture::box(point corner, point opposite, colour fill, colour outline) {
    polygon({corner, {opposite.x, corner.y}, opposite, {corner.x, opposite.y}}, fill, outline);
}

void picture::circle(point centre, double radius, colour fill, colour outline) {
    if (!is_finite(centre)) return;
    body_ +=
        fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" fill=\"{}\" stroke=\"{}\" stroke-width=\"1.5\"/>\n",
                    centre.x, centre.y, radius, fill, outline);
}

void picture::dots(std::span<const point> centres, colour fill) {
    const bool is_crowded = centres.size() > crowd_of_dots;
    const double radius = is_crowded ? 2 : 3;
    const double opacity = is_crowded ? 0.55 : 0.85;
    body_ += fmt::format(R"(<g fill="{}" fill-opacity="{}">)", fill, opacity);
    for (const point at : centres) {
        if (is_finite(at)) body_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}"/>)", at.x, at.y, radius);
    }
    body_ += "</g>\n";
}

void picture::key(std::string_view name, mark kind, colour shade) {
    constexpr double symbol_width = 20;
    const double width = symbol_width + 2 + text_width(name);
    const bool needs_new_line = key_end_ == 0 || key_end_ + width > size_.x;
    if (needs_new_line) {
        key_end_ = side_margin;
        size_.y += line_height + 2;
    }
    const point left{key_end_, size_.y - line_height / 2};
    draw_key_symbol(left, kind, shade);
    const std::vector<std::string> lines = wrapped(name, letters_across(1.1));
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (i > 0) extend(line_height);
        text({left.x + symbol_width, size_.y - line_height / 2}, lines[i], {.anchor = "start", .letters = any_length});
    }
    key_end_ += width + 10;
}

void picture::draw_key_symbol(point left, mark kind, colour shade) {
    const point centre{left.x + 8, left.y};
    const point right{left.x + 15, left.y};
    switch (kind) {
    case mark::dots: circle(centre, 3.5, shade); break;
    case mark::ring: circle(centre, 5, colours::none, shade); break;
    case mark::bars: box({centre.x - 5, centre.y - 5}, {centre.x + 5, centre.y + 5}, shade); break;
    case mark::line: line(left, right, {.stroke = shade, .width = 2}); break;
    case mark::horizontal_rule:
    case mark::vertical_rule: line(left, right, {.stroke = shade, .is_dashed = true}); break;
    }
}

void picture::note(std::string_view words) {
    const std::size_t letters = letters_across(0.9);  // sentences have many narrow letters and spaces
    for (const std::string& line : wrapped(words, letters)) {
        const point start{side_margin, extend(line_height) + line_height / 2 + 2};
        text(start, line, {.anchor = "start", .fill = colours::muted, .letters = any_length});
    }
}

std::size_t picture::letters_across(double relative_letter_width) const {
    return static_cast<std::size_t>((size_.x - 2 * side_margin) / (relative_letter_width * letter_width));
}

std::string picture::svg() const {
    constexpr double bottom_margin = 8;
    constexpr double title_baseline = 20;
    const std::vector<std::string> lines = wrapped(title_, letters_across(1.22));  // the title is larger, and bold
    std::string heading;
    double shift = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        shift = line_height * as_double(i);
        heading +=
            fmt::format(R"(<text x="{}" y="{}">{}</text>)", side_margin, title_baseline + shift, escaped(lines[i]));
    }
    return fill_template("picture.svg.in", {{"width", fmt::format("{:.0f}", size_.x)},
                                            {"height", fmt::format("{:.0f}", size_.y + shift + bottom_margin)},
                                            {"title", escaped(shortened(title_, most_name_letters))},
                                            {"heading", heading},
                                            {"shift", fmt::format("{:.0f}", shift)},
                                            {"body", body_}});
}

}  // namespace netbake::generator
