#include "fit/scaling.hpp"

#include <algorithm>
#include <cmath>

#include <netbake/affine_map.hpp>

namespace netbake::generator {
namespace {

affine_map column_of(const affine_op& map, std::size_t column) {
    return {map.offset[column], map.gain[column], map.shift[column]};
}

void append_column(affine_op& map, affine_map column) {
    map.offset.push_back(column.offset);
    map.gain.push_back(column.gain);
    map.shift.push_back(column.shift);
}

/// Takes a map from -1...1 to the column's range, and makes it map standard scores to the column instead. The mean and
/// the deviation are measured on -1...1, where their sums can neither overflow nor cancel.
void standardize(affine_op& from_unit, std::span<const double> values, std::size_t column) {
    const std::size_t width = from_unit.gain.size();
    const std::size_t rows = values.size() / width;
    // The map's shift is the column's lowest value, and its gain is half the range. So these run from 0 to 2.
    const auto above_low = [&](std::size_t row) {
        return (values[row * width + column] - from_unit.shift[column]) / from_unit.gain[column];
    };
    double mean = 0;
    for (std::size_t row = 0; row < rows; ++row) mean += above_low(row);
    mean /= static_cast<double>(rows);
    double squares = 0;
    for (std::size_t row = 0; row < rows; ++row) squares += (above_low(row) - mean) * (above_low(row) - mean);

    from_unit.offset[column] = 0;
    from_unit.shift[column] += mean * from_unit.gain[column];
    from_unit.gain[column] *= std::sqrt(squares / static_cast<double>(rows));
}

}  // namespace

std::optional<affine_op> output_scaling_for(scaling kind, std::span<const double> targets, std::size_t width) {
    if (kind == scaling::none) return std::nullopt;
    affine_op map;
    for (const value_range range : column_ranges(targets, width)) append_column(map, affine_map::onto_column(range));
    if (kind == scaling::minmax) return map;
    for (std::size_t column = 0; column < width; ++column) {
        if (map.gain[column] != 0) standardize(map, targets, column);
    }
    return map;
}

std::optional<affine_op> input_scaling_for(scaling kind, std::span<const double> inputs, std::size_t width) {
    const std::optional<affine_op> to_user_units = output_scaling_for(kind, inputs, width);
    if (!to_user_units) return std::nullopt;
    return inverse(*to_user_units);
}

void apply_scaling(const affine_op& map, std::span<double> values) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = column_of(map, i % map.gain.size())(values[i]);
}

}  // namespace netbake::generator
