#include "report/picture.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <utf8proc.h>

#include "support/text.hpp"
#include "text/templates.hpp"

namespace netbake::generator {
namespace {

constexpr double letter_width = 6.6, line_height = 16, page_margin = 12;

struct character {
    std::string_view bytes;
    std::size_t letters;
};

/// Removes the first character. What UTF-8 or XML forbids becomes U+FFFD.
character take_character(std::string_view& text) {
    utf8proc_int32_t code = 0;
    const auto length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    const std::string_view bytes = text.substr(0, length > 0 ? static_cast<std::size_t>(length) : 1);
    text.remove_prefix(bytes.size());
    if (length <= 0 || code == 0xfffe || code == 0xffff) return {"\ufffd", 1};
    return {bytes, utf8proc_charwidth(code) == 2 ? 2U : 1U};
}

bool is_finite(point at) { return std::isfinite(at.x) && std::isfinite(at.y); }

std::string path_through(std::span<const point> points) {
    std::string path;
    bool joins = false;
    for (const point at : points) {
        if (is_finite(at)) path += fmt::format("{}{:.1f} {:.1f}", joins ? 'L' : 'M', at.x, at.y);
        joins = is_finite(at);
    }
    return path;
}

int exponent_of(double value) { return static_cast<int>(std::floor(std::log10(value) + 1e-9)); }

/// Multiples of 1, 2 or 5 times a power of ten, with just the digits that tell them apart.
std::vector<tick> even_ticks(double low, double high, double most, double least_step) {
    const double rough = std::max((high - low) / most, least_step);
    const double power = std::pow(10.0, exponent_of(rough));
    const double step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
    const int last_digit = exponent_of(step), first_digit = exponent_of(std::max({-low, high, step}));
    const bool is_plain = first_digit < 7 && first_digit > -5;
    std::vector<tick> ticks;
    for (auto i = std::llround(std::ceil(low / step - 1e-9)); static_cast<double>(i) <= high / step + 1e-9; ++i) {
        const double value = static_cast<double>(i) * step;
        ticks.push_back({value, is_plain ? fmt::format("{:.{}f}", value, std::max(0, -last_digit))
                                         : fmt::format("{:.{}g}", value, first_digit - last_digit + 1)});
    }
    return ticks;
}

double widest_label(std::span<const tick> ticks) {
    double widest = 0;
    for (const tick& each : ticks) widest = std::max(widest, text_width(each.label));
    return widest;
}

scale scale_for(const plot& chart, const axis& along, double point::* coordinate) {
    const bool is_x = coordinate == &point::x;
    extent range;
    for (const series& each : chart.layers) {
        if (each.kind == (is_x ? mark::level : mark::upright)) continue;
        for (const point at : each.points) {
            range.add(at.*coordinate);
            if (each.kind != mark::bars) continue;
            for (const double side : {-0.5, 0.5}) range.add(is_x ? at.x + side * each.bar_width : 0);
        }
    }
    return scale(range, along.kind, 0.04);
}

void draw_series(picture& canvas, const frame& area, const series& each) {
    std::vector<point> places(each.points.size());
    std::ranges::transform(each.points, places.begin(), area);
    if (each.kind == mark::line && places.size() > 1) return canvas.line(places, {each.shade, 1.8});
    if (each.kind == mark::line || each.kind == mark::dots)
        return canvas.dots(places, each.shade, places.size() > 100 ? 2 : 3);
    const line_style dashes{each.shade, 1, true};
    for (std::size_t i = 0; i < places.size(); ++i) {
        const point at = places[i], value = each.points[i];
        if (each.kind == mark::level) canvas.line({area.top_left.x, at.y}, {area.bottom_right.x, at.y}, dashes);
        if (each.kind == mark::upright) canvas.line({at.x, area.top_left.y}, {at.x, area.bottom_right.y}, dashes);
        if (each.kind == mark::ring) canvas.circle(at, 7, "none", each.shade);
        if (each.kind == mark::bars && is_finite(at))
            canvas.box(area({value.x - each.bar_width / 2, value.y}), area({value.x + each.bar_width / 2, 0}),
                       each.shade);
    }
}

}  // namespace

std::string shortened(std::string_view text, std::size_t letters) {
    const std::string safe = printable(text);
    std::string kept;
    std::size_t used = 0;
    for (std::string_view rest = safe; !rest.empty();) {
        const character next = take_character(rest);
        used += next.letters;
        if (used > letters) return kept + "…";
        kept += next.bytes;
    }
    return kept;
}

std::string escaped(std::string_view text) {
    std::string safe;
    for (const char c : shortened(text, std::numeric_limits<std::size_t>::max())) {
        switch (c) {
        case '&': safe += "&amp;"; break;
        case '<': safe += "&lt;"; break;
        case '>': safe += "&gt;"; break;
        case '"': safe += "&quot;"; break;
        default: safe += c;
        }
    }
    return safe;
}

double text_width(std::string_view text) {
    std::size_t letters = 0;
    while (!text.empty()) letters += take_character(text).letters;
    return letter_width * static_cast<double>(letters);
}

std::string blend(std::span<const unsigned> stops, double position, double brightness) {
    const double place = std::clamp(position, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    std::string code = "#";
    for (const unsigned shift : {16U, 8U, 0U}) {
        const double from = stops[stop] >> shift & 255U, to = stops[stop + 1] >> shift & 255U;
        const double level = brightness * std::lerp(from, to, place - static_cast<double>(stop));
        code += fmt::format("{:02x}", std::lround(std::min(level, 255.0)));
    }
    return code;
}

void picture::text(point at, std::string_view words, const text_style& style) {
    const std::string turn = style.turn == 0 ? "" : fmt::format(" rotate({})", style.turn);
    body_ +=
        fmt::format(R"svg(<text transform="translate({:.1f} {:.1f}){}" y="4" text-anchor="{}" fill="{}">{}</text>)svg",
                    at.x, at.y, turn, style.anchor, style.fill, escaped(shortened(words, style.letters))) +
        '\n';
}

void picture::line(std::span<const point> points, const line_style& style) {
    body_ +=
        fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{:.2g}\"{}/>\n", path_through(points),
                    style.stroke, style.width, style.is_dashed ? R"( stroke-dasharray="5 4")" : "");
}

void picture::area(std::span<const std::vector<point>> polygons, colour fill, colour outline) {
    std::string path;
    for (const std::vector<point>& corners : polygons) path += path_through(corners) + 'Z';
    body_ += fmt::format("<path d=\"{}\" fill=\"{}\" stroke=\"{}\"/>\n", path, fill, outline);
}

void picture::box(point corner, point opposite, colour fill, colour outline) {
    const std::vector<point> corners{corner, {opposite.x, corner.y}, opposite, {corner.x, opposite.y}};
    area({&corners, 1}, fill, outline);
}

void picture::circle(point centre, double radius, colour fill, colour outline) {
    if (!is_finite(centre)) return;
    body_ +=
        fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" fill=\"{}\" stroke=\"{}\" stroke-width=\"1.5\"/>\n",
                    centre.x, centre.y, radius, fill, outline);
}

void picture::dots(std::span<const point> centres, colour fill, double radius) {
    body_ += fmt::format(R"(<g fill="{}" fill-opacity="{}">)", fill, centres.size() > 100 ? 0.55 : 0.85);
    for (const point at : centres) {
        if (is_finite(at)) body_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}"/>)", at.x, at.y, radius);
    }
    body_ += "</g>\n";
}

void picture::key(std::string_view name, mark kind, colour shade) {
    constexpr std::size_t letters = 40;
    const double width = 22 + text_width(shortened(name, letters));
    if (key_end_ == 0 || key_end_ + width > size_.x) {
        key_end_ = page_margin;
        size_.y += line_height + 2;
    }
    const point left{key_end_, size_.y - line_height / 2}, centre{left.x + 8, left.y};
    switch (kind) {
    case mark::dots: circle(centre, 3.5, shade); break;
    case mark::ring: circle(centre, 5, "none", shade); break;
    case mark::bars: box({left.x + 3, left.y - 5}, {left.x + 13, left.y + 5}, shade); break;
    default: line(left, {left.x + 15, left.y}, {shade, kind == mark::line ? 2.0 : 1.0, kind != mark::line});
    }
    text({left.x + 20, left.y}, name, {.anchor = "start", .letters = letters});
    key_end_ += width + 10;
}

void picture::note(std::string_view words) {
    const auto letters = static_cast<std::size_t>((size_.x - 2 * page_margin) / (0.9 * letter_width));
    while (!words.empty()) {
        const std::size_t end =
            words.size() <= letters ? words.size() : std::min(words.rfind(' ', letters), words.size());
        size_.y += line_height;
        text({page_margin, size_.y - line_height / 2 + 2}, words.substr(0, end), {"start", muted, 0, letters});
        words.remove_prefix(std::min(end + 1, words.size()));
    }
}

std::string picture::svg() const {
    const auto letters = static_cast<std::size_t>((size_.x - 2 * page_margin) / (1.1 * letter_width));
    return fill_template("picture.svg.in", {{"width", fmt::format("{:.0f}", size_.x)},
                                            {"height", fmt::format("{:.0f}", size_.y + 8)},
                                            {"title", escaped(shortened(title_, letters))},
                                            {"body", body_}});
}

void extent::add(double value) {
    if (!(std::abs(value) < 1e305)) return;
    low = std::min(low, value);
    high = std::max(high, value);
}

scale::scale(value_range range, spacing kind, double margin)
    : kind_(kind == spacing::logarithmic && !(range.low > 0 && range.low <= range.high) ? spacing::linear : kind),
      low_(range.low <= range.high ? warp(range.low) : 0),
      high_(range.low <= range.high ? warp(range.high) : 1) {
    const double size = std::max(std::abs(low_), kind_ == spacing::logarithmic ? 1.0 : 0.0);
    const bool is_empty = high_ - low_ <= std::max(size * 1e-12, 1e-300);
    const double padding = !is_empty ? margin * (high_ - low_) : size > 1e-290 ? size / 10 : 1;
    low_ -= padding;
    high_ += padding;
}

double scale::warp(double value) const { return kind_ == spacing::logarithmic ? std::log10(value) : value; }

std::vector<tick> scale::round_values(double most) const {
    if (kind_ != spacing::logarithmic) return even_ticks(low_, high_, most, kind_ == spacing::whole ? 1 : 0);
    if (high_ - low_ < 1) return even_ticks(std::pow(10.0, low_), std::pow(10.0, high_), most, 0);
    std::vector<tick> ticks;
    const bool has_room = 3 * (high_ - low_) <= most + 1;
    for (const tick& decade : even_ticks(std::floor(low_), high_, has_room ? 100 : most, 1)) {
        for (const double multiple : {1.0, 2.0, 5.0}) {
            const double value = multiple * std::pow(10.0, decade.value), place = (*this)(value);
            if ((has_room || multiple == 1) && place >= 0 && place <= 1)
                ticks.push_back({value, fmt::format("{:g}", value)});
        }
    }
    return ticks;
}

std::vector<tick> scale::ticks(double pixels, bool side_by_side) const {
    const std::vector<tick> dense = round_values(pixels / 30);
    return side_by_side ? round_values(pixels / std::max(widest_label(dense) + 12, 36.0)) : dense;
}

point frame::operator()(point value) const {
    return {std::lerp(top_left.x, bottom_right.x, x(value.x)), std::lerp(bottom_right.y, top_left.y, y(value.y))};
}

void frame::draw_axes(picture& canvas, std::string_view x_title, std::string_view y_title, colour grid) const {
    const auto [left, top] = top_left;
    const auto [right, bottom] = bottom_right;
    for (const tick& each : x.ticks(right - left, true)) {
        const double at = (*this)({each.value, 1}).x;
        canvas.line({at, top}, {at, bottom}, {grid});
        canvas.line({at, bottom}, {at, bottom + 4}, {muted});
        canvas.text({at, bottom + 13}, each.label, {.fill = muted});
    }
    const std::vector<tick> heights = y.ticks(bottom - top, false);
    for (const tick& each : heights) {
        const double at = (*this)({1, each.value}).y;
        canvas.line({left, at}, {right, at}, {grid});
        canvas.line({left - 4, at}, {left, at}, {muted});
        canvas.text({left - 7, at}, each.label, {"end", muted});
    }
    canvas.box(top_left, bottom_right, "none", muted);
    const auto letters_in = [](double pixels) { return static_cast<std::size_t>(pixels / letter_width) + 4; };
    canvas.text({(left + right) / 2, bottom + 31}, x_title, {.letters = letters_in(right - left)});
    canvas.text({left - widest_label(heights) - 20, (top + bottom) / 2}, y_title,
                {.turn = -90, .letters = letters_in(bottom - top)});
}

picture draw(const plot& chart) {
    picture canvas(chart.title, chart.size);
    frame area{{0, 34},
               {chart.size.x - 18, chart.size.y - 42},
               scale_for(chart, chart.x, &point::x),
               scale_for(chart, chart.y, &point::y)};
    area.top_left.x = 38 + widest_label(area.y.ticks(area.bottom_right.y - area.top_left.y, false));
    area.draw_axes(canvas, chart.x.title, chart.y.title);
    for (const series& each : chart.layers) {
        if (each.points.empty()) continue;
        draw_series(canvas, area, each);
        if (!each.name.empty()) canvas.key(each.name, each.kind, each.shade);
    }
    canvas.note(chart.note);
    return canvas;
}

}  // namespace netbake::generator
