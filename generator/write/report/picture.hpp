#pragma once

/// SVG drawings, and plots on a pair of axes. All text is escaped on the way in.

#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <netbake/generator/measures.hpp>
#include <netbake/layer_shape.hpp>

namespace netbake::generator {

/// Any bytes as the text of an HTML or SVG element or attribute.
std::string escaped(std::string_view text);

/// Printable, valid UTF-8, and cut with an ellipsis where it is wider than that many Latin letters.
std::string shortened(std::string_view text, std::size_t letters);

/// Roughly, in pixels.
double text_width(std::string_view text);

using colour = std::string_view;
inline constexpr colour ink = "#1c2430", muted = "#5d6775", faint = "#e3e7ec", paper = "#ffffff";

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
inline constexpr std::array<colour, 6> palette{"#0072b2", "#009e73", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9"};

/// The colour at a position from 0 to 1 along some 0xRRGGBB stops.
std::string blend(std::span<const unsigned> stops, double position, double brightness = 1);

struct text_style {
    std::string_view anchor = "middle";
    colour fill = ink;
    int turn = 0;  ///< degrees clockwise
    std::size_t letters = 48;
};

struct line_style {
    colour stroke = ink;
    double width = 1;
    bool is_dashed = false;
};

/// `level` and `upright` are lines across the plot, through each point's y or x.
enum class mark { line, dots, ring, bars, level, upright };

/// A titled drawing, in pixels from its top left. Its key and notes go below it, where they cannot hide anything.
class picture {
public:
    picture(std::string title, point size) : title_(std::move(title)), size_(size) {}

    void text(point at, std::string_view words, const text_style& style = {});

    /// A point that is not finite leaves a gap.
    void line(std::span<const point> points, const line_style& style);
    void line(point from, point to, const line_style& style) { line(std::array{from, to}, style); }

    /// Polygons of one colour, with no seams between them.
    void area(std::span<const std::vector<point>> polygons, colour fill, colour outline = "none");
    void box(point corner, point opposite, colour fill, colour outline = "none");
    void circle(point centre, double radius, colour fill, colour outline = "none");
    void dots(std::span<const point> centres, colour fill, double radius);

    void key(std::string_view name, mark kind, colour shade);
    void note(std::string_view words);

    /// Valid both as a file and inside a page.
    std::string svg() const;

private:
    std::string title_;
    point size_;  ///< grows downwards with the key and the notes
    double key_end_ = 0;
    std::string body_;
};

enum class spacing { linear, whole, logarithmic };

struct tick {
    double value;
    std::string label;
};

/// Places values between 0 and 1. An empty range is widened.
class scale {
public:
    explicit scale(value_range range, spacing kind = spacing::linear, double margin = 0);

    double operator()(double value) const { return (warp(value) - low_) / (high_ - low_); }

    /// Round values, as many as can be labelled side by side or one above another in that many pixels.
    std::vector<tick> ticks(double pixels, bool side_by_side) const;

private:
    double warp(double value) const;
    std::vector<tick> round_values(double most) const;

    spacing kind_;
    double low_, high_;
};

/// The smallest range that holds some values. Those that are not finite, or nearly so, cannot be drawn and are left
/// out.
struct extent : value_range {
    extent() : value_range{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()} {}
    void add(double value);
};

/// A rectangle of a picture, with a scale along each side.
struct frame {
    point top_left, bottom_right;
    scale x, y;

    point operator()(point value) const;
    void draw_axes(picture& canvas, std::string_view x_title, std::string_view y_title, colour grid = faint) const;
};

struct series {
    std::string name;  ///< for the key; may be empty
    mark kind;
    colour shade;
    std::vector<point> points{};
    double bar_width = 0.8;
};

struct axis {
    std::string title;
    spacing kind = spacing::linear;  ///< logarithmic only if every value is above 0
};

inline constexpr point plot_size{400, 310}, wide_plot_size{816, 310};

struct plot {
    plot(std::string heading, axis across, axis up, point pixels = plot_size)
        : title(std::move(heading)), x(std::move(across)), y(std::move(up)), size(pixels) {}

    std::string title;
    axis x, y;
    point size;
    std::vector<series> layers;
    std::string note;
};

/// The axes fit the points.
picture draw(const plot& chart);

}  // namespace netbake::generator
