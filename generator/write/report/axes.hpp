#pragma once

/// From values to places in a picture: scales, their ticks, and the frame of a plot.

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <netbake/layer_shape.hpp>

#include "report/picture.hpp"

namespace netbake::generator {

/// The smallest range that holds some values. Those that are not finite, or nearly so, cannot be drawn and are left
/// out.
struct extent : value_range {
    extent() : value_range{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()} {}

    void add(double value);
    bool is_empty() const { return low > high; }
};

/// `whole` is linear, with ticks at whole numbers only.
enum class spacing { linear, whole, logarithmic };

constexpr spacing logarithmic_if(bool is_logarithmic) {
    return is_logarithmic ? spacing::logarithmic : spacing::linear;
}

struct tick {
    double value;
    std::string label;
};

double widest_label(std::span<const tick> ticks);

/// Places the values of a range between 0 and 1.
class axis_scale {
public:
    /// `margin` is the share of the range to add at each end. A range of one value or none is widened, and the scale
    /// is logarithmic only if the whole range is above 0.
    explicit axis_scale(value_range range, spacing kind = spacing::linear, double margin = 0);

    double operator()(double value) const { return (linearised(value) - low_) / (high_ - low_); }

    /// Round values, as many as can be labelled side by side, or one above another, in that many pixels.
    std::vector<tick> horizontal_ticks(double pixels) const;
    std::vector<tick> vertical_ticks(double pixels) const;

private:
    double linearised(double value) const;
    std::vector<tick> round_values(double most) const;
    std::vector<tick> round_values_by_decade(double most) const;

    spacing kind_;
    double low_ = 0;   ///< linearised
    double high_ = 1;  ///< likewise
};

/// A rectangle of a picture, with a scale along each side.
struct frame {
    point top_left;
    point bottom_right;
    axis_scale x;
    axis_scale y;

    /// The pixel for a pair of values.
    point operator()(point value) const;

    void draw_axes(picture& canvas, std::string_view x_title, std::string_view y_title,
                   colour grid = colours::faint) const;
};

}  // namespace netbake::generator
