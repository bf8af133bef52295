#pragma once

/// An SVG drawing: text, lines and shapes, with a title above and a key below. All text is escaped on the way in.
///
/// Places are in pixels from the top left. The small offsets in this folder's drawings, such as the 7 pixels between an
/// axis and its labels, were chosen by eye for 12-pixel text.

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <netbake/generator/measures.hpp>

namespace netbake::generator {

/// Counts and indices become places all over the drawings.
constexpr double as_double(std::size_t count) { return static_cast<double>(count); }

/// The sizes fit the page of page.html.in: three pictures, or a wide one and one more, with 16 pixels between them.
inline constexpr point picture_size{400, 310};
inline constexpr point wide_picture_size{816, 310};
inline constexpr double page_width = 1232;

/// From one line of text to the next.
inline constexpr double line_height = 16;

/// As SVG spells it: "#rrggbb" or "none".
using colour = std::string_view;

namespace colours {

inline constexpr colour ink = "#1c2430";
inline constexpr colour muted = "#5d6775";
inline constexpr colour faint = "#e3e7ec";
inline constexpr colour paper = "#ffffff";
inline constexpr colour none = "none";

// Okabe and Ito's colours, which colour-blind readers can tell apart.
inline constexpr colour blue = "#0072b2";
inline constexpr colour green = "#009e73";
inline constexpr colour vermilion = "#d55e00";
inline constexpr colour purple = "#cc79a7";
inline constexpr colour orange = "#e69f00";
inline constexpr colour sky_blue = "#56b4e9";
inline constexpr std::array palette{blue, green, vermilion, purple, orange, sky_blue};

}  // namespace colours

/// The colour at a position from 0 to 1 along two or more evenly spaced "#rrggbb" stops.
std::string blend(std::span<const colour> stops, double position, double brightness = 1);

/// From white at a depth of 0 to the colour itself at 1.
inline std::string tint(colour full, double depth) { return blend(std::array{colours::paper, full}, depth); }

struct text_style {
    std::string_view anchor = "middle";  ///< which part of the text is at its place: "start", "middle" or "end"
    colour fill = colours::ink;
    int turn = 0;              ///< degrees clockwise
    std::size_t letters = 48;  ///< longer text is cut
};

struct line_style {
    colour stroke = colours::ink;
    double width = 1;
    bool is_dashed = false;
};

/// How some points are drawn. A rule is a dashed line across the whole plot, through each point.
enum class mark { line, dots, ring, bars, horizontal_rule, vertical_rule };

/// More dots than this are drawn smaller and fainter, so that their density shows.
inline constexpr std::size_t crowd_of_dots = 100;

class picture {
public:
    picture(std::string title, point size) : title_(std::move(title)), size_(size) {}

    /// The text is centred on `at` from top to bottom.
    void text(point at, std::string_view words, const text_style& style = {});

    /// A point that is not finite leaves a gap.
    void line(std::span<const point> points, const line_style& style);
    void line(point from, point to, const line_style& style) { line(std::array{from, to}, style); }

    /// Polygons of one colour, with no seams between them.
    void polygons(std::span<const std::vector<point>> outlines, colour fill, colour outline = colours::none);
    void polygon(const std::vector<point>& corners, colour fill, colour outline = colours::none);
    void box(point corner, point opposite, colour fill, colour outline = colours::none);
    void circle(point centre, double radius, colour fill, colour outline = colours::none);
    void dots(std::span<const point> centres, colour fill);

    /// Makes the drawing taller, and returns where the new room begins.
    double extend(double height) { return std::exchange(size_.y, size_.y + height); }

    /// The key and then the notes go below the drawing, where they cannot hide anything, and make it taller.
    void key(std::string_view name, mark kind, colour shade);
    void note(std::string_view words);

    /// Valid both as a file and inside a page. A long title takes more lines, and moves the rest down.
    std::string svg() const;

private:
    void draw_key_symbol(point left, mark kind, colour shade);
    std::size_t letters_across(double relative_letter_width) const;

    std::string title_;
    point size_;
    double key_end_ = 0;  ///< where the next entry of the key would begin; 0 before the first
    std::string body_;
};

}  // namespace netbake::generator
