#pragma once

/// The scaling of one column, shared by the library's `mapminmax` and the generator's training.

#include "layer_shape.hpp"

namespace netbake {

/// y = (x - offset) * gain + shift. Subtracting first keeps the digits of a column that is far from zero.
struct affine_map {
    double offset = 0;
    double gain = 1;
    double shift = 0;

    constexpr double operator()(double x) const noexcept { return (x - offset) * gain + shift; }

    /// The map that undoes this one. If this one is flat, so is that, at this one's offset.
    constexpr affine_map inverse() const noexcept {
        // A flat map's shift is left out, because it has no effect there and may be too large for a float.
        if (gain == 0) return {.gain = 0, .shift = offset};
        return {.offset = shift, .gain = 1 / gain, .shift = offset};
    }

    /// From the network's units back to a column's own. A constant column comes back as itself, so the inverse
    /// takes it to 0.
    static constexpr affine_map onto_column(value_range column, value_range scaled = {}) noexcept {
        if (column.low == column.high) return {.gain = 0, .shift = column.low};
        const double stretch = (column.high - column.low) / (scaled.high - scaled.low);
        return {.offset = scaled.low, .gain = stretch, .shift = column.low};
    }

    friend constexpr bool operator==(const affine_map&, const affine_map&) = default;
};

}  // namespace netbake
