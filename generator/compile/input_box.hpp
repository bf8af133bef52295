#pragma once

/// The inputs that a model may meet: each number within its range, and each text column one of its categories.
/// Calibration and the search for the worst error both draw their rows here.

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "model/model.hpp"
#include "random_source.hpp"

namespace netbake::generator {

class input_box {
public:
    /// The model's ranges, widened to cover the row-major data. None where there are neither.
    static std::optional<input_box> of(const model& source, std::span<const double> data);

    /// From -1 to 1, for work that needs some rows and states nothing about them.
    static input_box made_up_for(const model& source);

    std::size_t width() const { return ranges_.size(); }
    std::span<const value_range> ranges() const { return ranges_; }

    /// The part of the box around a row: each number within this share of its range, and the row's own categories.
    input_box around(std::span<const double> row, double share) const;

    /// Row-major, and uniform within the box: in its logarithm, for an input that the model takes the logarithm of.
    std::vector<double> draw(std::size_t rows, random_source& random) const;

    /// A row with each number at one end of its range.
    std::vector<double> draw_corner(random_source& random) const;

    /// The corner at which the sum of slope[i] * x[i] is largest.
    std::vector<double> highest_corner(std::span<const double> slope) const;

    /// Moves some of a row's columns at random, by anything from a ten-thousandth of their range to all of it.
    void perturb(std::span<double> row, random_source& random) const;

    /// Replaces each number x[i] of a row by moved(i, x[i]), within its range. Categories stay as they are.
    void move_numbers(std::span<double> row, const std::function<double(std::size_t, double)>& moved) const;

private:
    /// A number, or the values of 0 and 1 that stand for a text column's categories.
    struct column_place {
        std::size_t first = 0;
        std::size_t categories = 0;  ///< 0 for a number
    };

    input_box(const model& source, std::vector<value_range> ranges);

    static void set_category(column_place place, std::size_t category, std::span<double> row);

    std::vector<value_range> ranges_;
    std::vector<column_place> columns_;
    std::vector<bool> is_logged_;  ///< for each value
};

}  // namespace netbake::generator
