// Solves the normal equations X^T X w = X^T y by conjugate gradients (Hestenes and Stiefel's method).
//
// Starting from 0, every step lies in the span of the rows, so a constant or repeated column needs no care. With p
// columns the method ends within p steps, and far sooner where they are nearly independent. So a wide table needs
// neither the p-by-p matrix nor its factors.

#include "fit/least_squares.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "model/dense_product.hpp"

namespace netbake::generator {
namespace {

/// A gradient, or a curvature, that has fallen to this share of its scale is only the rounding of the sums.
constexpr double negligible = 1e-13;

/// Bounds the work on a table that is both wide and ill-conditioned. Later steps would mostly fit noise.
constexpr std::size_t most_steps = 256;

double dot(std::span<const double> a, std::span<const double> b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

void add_multiple(std::span<double> sum, double factor, std::span<const double> values) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * values[i];
}

std::vector<double> transposed(std::span<const double> values, std::size_t width) {
    const std::size_t rows = values.size() / width;
    std::vector<double> columns(values.size());
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t i = 0; i < width; ++i) columns[i * rows + row] = values[row * width + i];
    }
    return columns;
}

/// A^T B, for two row-major matrices of `rows` rows.
std::vector<double> cross_product(std::span<const double> a, std::span<const double> b, std::size_t rows) {
    constexpr std::size_t block_rows = 128;  // so that a block's columns stay in the cache
    const std::size_t a_width = a.size() / rows;
    const std::size_t b_width = b.size() / rows;
    std::vector<double> sums(a_width * b_width);
    for (std::size_t first = 0; first < rows; first += block_rows) {
        const std::size_t count = std::min(block_rows, rows - first);
        const std::vector<double> a_columns = transposed(a.subspan(first * a_width, count * a_width), a_width);
        const std::vector<double> b_columns = transposed(b.subspan(first * b_width, count * b_width), b_width);
        add_multiple(sums, 1, dense_product(b_columns, {}, count, std::span<const double>(a_columns)));
    }
    return sums;
}

/// Multiplies by X^T X. It forms that matrix only where doing so costs less than a pass over the rows for each step.
class normal_matrix {
public:
    explicit normal_matrix(const row_set& rows) : rows_(rows), width_(rows.inputs.size() / rows.count) {
        constexpr std::size_t columns_worth_one_solve = 256;
        constexpr std::size_t most_columns = 4096;  // 128 MiB
        const std::size_t targets = rows.targets.size() / rows.count;
        if (width_ <= std::min({columns_worth_one_solve * targets, most_columns, rows.count})) {
            formed_ = cross_product(rows.inputs, rows.inputs, rows.count);
        }
    }

    std::vector<double> times(std::span<const double> direction) const {
        std::vector<double> product(width_);
        if (formed_.empty()) {
            for (std::size_t row = 0; row < rows_.count; ++row) {
                const auto inputs = std::span(rows_.inputs).subspan(row * width_, width_);
                add_multiple(product, dot(inputs, direction), inputs);
            }
        } else {
            for (std::size_t i = 0; i < width_; ++i) {
                product[i] = dot(std::span(formed_).subspan(i * width_, width_), direction);
            }
        }
        return product;
    }

    /// A step over the rows of a wide table is dear, so those end at six digits.
    double tolerance() const { return formed_.empty() ? 1e-6 : negligible; }

    /// The curvature along one column of unit spread.
    double scale() const { return static_cast<double>(rows_.count); }

private:
    const row_set& rows_;
    std::size_t width_;
    std::vector<double> formed_;
};

/// `descent` starts as X^T y, and stays X^T (y - X w).
std::vector<double> solve(const normal_matrix& matrix, std::vector<double> descent) {
    std::vector<double> weights(descent.size());
    std::vector<double> direction = descent;
    std::vector<std::vector<double>> earlier_descents;
    double squared_norm = dot(descent, descent);
    const double goal = squared_norm * matrix.tolerance() * matrix.tolerance();

    while (squared_norm > goal && earlier_descents.size() < std::min(weights.size(), most_steps)) {
        const std::vector<double> product = matrix.times(direction);
        const double curvature = dot(direction, product);
        const bool is_flat = curvature <= negligible * matrix.scale() * dot(direction, direction);
        if (is_flat) break;

        const double step = squared_norm / curvature;
        earlier_descents.push_back(descent);
        add_multiple(weights, step, direction);
        add_multiple(descent, -step, product);
        // Only exact arithmetic keeps the descents at right angles, and the limit of p steps rests on that.
        for (const std::vector<double>& earlier : earlier_descents) {
            add_multiple(descent, -dot(descent, earlier) / dot(earlier, earlier), earlier);
        }

        const double next_squared_norm = dot(descent, descent);
        const double share_kept = next_squared_norm / squared_norm;
        for (std::size_t i = 0; i < direction.size(); ++i) direction[i] = descent[i] + share_kept * direction[i];
        squared_norm = next_squared_norm;
    }
    return weights;
}

}  // namespace

std::vector<double> least_squares(const row_set& rows) {
    const std::size_t width = rows.inputs.size() / rows.count;
    const normal_matrix matrix(rows);
    const std::vector<double> right_sides = cross_product(rows.targets, rows.inputs, rows.count);
    std::vector<double> weights;
    for (std::size_t first = 0; first < right_sides.size(); first += width) {
        const auto right_side = std::span(right_sides).subspan(first, width);
        const std::vector<double> solved = solve(matrix, {right_side.begin(), right_side.end()});
        weights.insert(weights.end(), solved.begin(), solved.end());
    }
    return weights;
}

}  // namespace netbake::generator
