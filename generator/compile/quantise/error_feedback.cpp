#include "quantise/error_feedback.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/dense_product.hpp"
#include "model/rows.hpp"

namespace netbake::generator {
namespace {

/// Blocks keep the work and the memory linear in the number of inputs.
constexpr std::size_t largest_block = 128;

/// Replaces the upper triangle of a positive definite matrix by its Cholesky factor.
void factorise(std::span<double> matrix, std::size_t size) {
    for (std::size_t j = 0; j < size; ++j) {
        double* const row = &matrix[j * size];
        const double root = std::sqrt(row[j]);
        for (std::size_t i = j; i < size; ++i) row[i] /= root;
        for (std::size_t k = j + 1; k < size; ++k) {
            double* const later = &matrix[k * size];
            for (std::size_t i = k; i < size; ++i) later[i] -= row[k] * row[i];
        }
    }
}

}  // namespace

error_feedback::error_feedback(std::span<const double> inputs, std::span<const double> gains) {
    const std::size_t width = gains.size();
    const std::size_t rows = inputs.size() / width;
    const std::vector<double> means = column_means(inputs, width);
    for (std::size_t first = 0; first < width; first += largest_block) {
        const std::size_t size = std::min(largest_block, width - first);
        std::vector<double> columns;
        for (std::size_t i = first; i < first + size; ++i) {
            for (std::size_t r = 0; r < rows; ++r) columns.push_back((inputs[r * width + i] - means[i]) * gains[i]);
        }
        std::vector<double> covariance = dense_product(columns, {}, rows, std::span<const double>(columns));

        // Each input is taken to move a little by itself too: by a level, and by more where few rows show chance ties.
        const double own_share = 0.05 + static_cast<double>(size) / static_cast<double>(2 * rows);
        for (std::size_t i = 0; i < size; ++i)
            covariance[i * size + i] += own_share * covariance[i * size + i] + static_cast<double>(rows);
        factorise(covariance, size);
        blocks_.push_back({first, size, std::move(covariance)});
    }
}

// The errors e add |U e|^2 to the variance of the sum. From the last row of U up, each has one more weight to choose.
std::vector<double> error_feedback::rounded(std::span<const double> weights, double unit, double largest) const {
    std::vector<double> chosen(weights.size());
    std::vector<double> errors(largest_block);
    for (const auto& [first, size, factor] : blocks_) {
        for (std::size_t j = size; j-- > 0;) {
            const double* const row = &factor[j * size];
            double owed = 0;
            for (std::size_t i = j + 1; i < size; ++i) owed += row[i] * errors[i];
            const double wanted = weights[first + j] + owed / row[j];
            chosen[first + j] = unit * std::clamp(std::rint(wanted / unit), -largest, largest);
            errors[j] = weights[first + j] - chosen[first + j];
        }
    }
    return chosen;
}

}  // namespace netbake::generator
