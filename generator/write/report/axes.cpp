#include "report/axes.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <fmt/format.h>

#include "report/markup.hpp"

namespace netbake::generator {
namespace {

/// Keeps a value that is round but for its last bits, such as 0.1 * 3 / 0.1, on the right side of a floor or a ceiling.
constexpr double rounding_slack = 1e-9;

/// The power of ten of the first digit.
int exponent_of(double value) { return static_cast<int>(std::floor(std::log10(value) + rounding_slack)); }

/// The smallest of 1, 2 or 5 times a power of ten that is at least `least`.
double round_step(double least) {
    const double power = std::pow(10.0, exponent_of(least));
    for (const double multiple : {1.0, 2.0, 5.0}) {
        if (least <= multiple * power) return multiple * power;
    }
    return 10 * power;
}

/// At most about `most` multiples of a round step, labelled with just the digits that tell them apart.
std::vector<tick> even_ticks(double low, double high, double most, double least_step) {
    const double step = round_step(std::max((high - low) / most, least_step));
    const int last_digit = exponent_of(step);
    const int first_digit = exponent_of(std::max({-low, high, step}));
    const bool needs_exponent = first_digit >= 7 || first_digit <= -5;
    const auto label_of = [&](double value) {
        if (needs_exponent) return fmt::format("{:.{}g}", value, first_digit - last_digit + 1);
        return fmt::format("{:.{}f}", value, std::max(0, -last_digit));
    };

    const long long first = std::llround(std::ceil(low / step - rounding_slack));
    const long long last = std::llround(std::floor(high / step + rounding_slack));
    std::vector<tick> ticks;
    for (long long multiple = first; multiple <= last; ++multiple) {
        const double value = static_cast<double>(multiple) * step;
        ticks.push_back({value, label_of(value)});
    }
    return ticks;
}

/// An axis's title may overhang it by two letters at each end.
std::size_t title_letters(double axis_pixels) { return static_cast<std::size_t>(axis_pixels / letter_width) + 4; }

}  // namespace

void extent::add(double value) {
    constexpr double largest = 1e305;  // leaves room for a range's length and its margins to stay finite
    if (!(std::abs(value) < largest)) return;
    low = std::min(low, value);
    high = std::max(high, value);
}

double widest_label(std::span<const tick> ticks) {
    double widest = 0;
    for (const tick& each : ticks) widest = std::max(widest, text_width(each.label));
    return widest;
}

axis_scale::axis_scale(value_range range, spacing kind, double margin) : kind_(kind) {
    const bool has_values = range.low <= range.high;
    if (kind == spacing::logarithmic && !(has_values && range.low > 0)) kind_ = spacing::linear;
    if (has_values) {
        low_ = linearised(range.low);
        high_ = linearised(range.high);
    }

    // Ends that agree in twelve digits, or lie near the smallest doubles, count as one value: ticks could not part
    // them.
    const double magnitude = std::max(std::abs(low_), kind_ == spacing::logarithmic ? 1.0 : 0.0);
    const bool is_one_value = high_ - low_ <= std::max(magnitude * 1e-12, 1e-300);
    const double padding_of_one_value = magnitude > 1e-290 ? magnitude / 10 : 1;
    const double padding = is_one_value ? padding_of_one_value : margin * (high_ - low_);
    low_ -= padding;
    high_ += padding;
}

double axis_scale::linearised(double value) const { return kind_ == spacing::logarithmic ? std::log10(value) : value; }

std::vector<tick> axis_scale::round_values(double most) const {
    if (kind_ == spacing::linear) return even_ticks(low_, high_, most, 0);
    if (kind_ == spacing::whole) return even_ticks(low_, high_, most, 1);
    const double decades = high_ - low_;
    if (decades < 1) return even_ticks(std::pow(10.0, low_), std::pow(10.0, high_), most, 0);
    return round_values_by_decade(most);
}

/// 1, 2 and 5 in every decade where there is room, and otherwise only powers of ten.
std::vector<tick> axis_scale::round_values_by_decade(double most) const {
    const bool has_room = 3 * (high_ - low_) <= most + 1;
    const std::vector<double> multiples = has_room ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0};
    const double most_decades = has_room ? std::numeric_limits<double>::infinity() : most;
    std::vector<tick> ticks;
    for (const tick& exponent : even_ticks(std::floor(low_), high_, most_decades, 1)) {
        for (const double multiple : multiples) {
            const double value = multiple * std::pow(10.0, exponent.value);
            const double place = (*this)(value);
            if (place >= 0 && place <= 1) ticks.push_back({value, fmt::format("{:g}", value)});
        }
    }
    return ticks;
}

std::vector<tick> axis_scale::vertical_ticks(double pixels) const {
    constexpr double least_pitch = 30;
    return round_values(pixels / least_pitch);
}

std::vector<tick> axis_scale::horizontal_ticks(double pixels) const {
    // The pitch depends on the labels and they on the pitch, so the labels of a dense set stand in for the final ones.
    constexpr double least_pitch = 36;
    const double label_pitch = widest_label(vertical_ticks(pixels)) + 12;
    return round_values(pixels / std::max(label_pitch, least_pitch));
}

point frame::operator()(point value) const {
    return {std::lerp(top_left.x, bottom_right.x, x(value.x)), std::lerp(bottom_right.y, top_left.y, y(value.y))};
}

void frame::draw_axes(picture& canvas, std::string_view x_title, std::string_view y_title, colour grid) const {
    constexpr double tick_length = 4;
    const auto [left, top] = top_left;
    const auto [right, bottom] = bottom_right;
    for (const tick& each : x.horizontal_ticks(right - left)) {
        const double at = std::lerp(left, right, x(each.value));
        canvas.line({at, top}, {at, bottom}, {grid});
        canvas.line({at, bottom}, {at, bottom + tick_length}, {colours::muted});
        canvas.text({at, bottom + 13}, each.label, {.fill = colours::muted});
    }
    const std::vector<tick> heights = y.vertical_ticks(bottom - top);
    for (const tick& each : heights) {
        const double at = std::lerp(bottom, top, y(each.value));
        canvas.line({left, at}, {right, at}, {grid});
        canvas.line({left - tick_length, at}, {left, at}, {colours::muted});
        canvas.text({left - 7, at}, each.label, {.anchor = "end", .fill = colours::muted});
    }
    canvas.box(top_left, bottom_right, colours::none, colours::muted);
    const std::vector<std::string> lines = wrapped(x_title, static_cast<std::size_t>((right - left) / letter_width));
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (i > 0) canvas.extend(line_height);
        canvas.text({(left + right) / 2, bottom + 31 + line_height * as_double(i)}, lines[i], {.letters = any_length});
    }
    canvas.text({left - widest_label(heights) - 20, (top + bottom) / 2}, y_title,
                {.turn = -90, .letters = title_letters(bottom - top)});
}

}  // namespace netbake::generator
