#include "model/dense_product.hpp"

#include <algorithm>
#include <array>

// Where the loader can choose among them, a product is compiled for several widths of vector.
#if defined(__x86_64__) && defined(__GLIBC__)
#define FOR_EACH_VECTOR_WIDTH __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_VECTOR_WIDTH
#endif

namespace netbake::generator {
namespace {

/// Rows are taken this many at a time, so that the innermost loop runs across them and no sum changes its order.
constexpr std::size_t block_rows = 32;

template <class T, class Weight>
[[gnu::always_inline]] inline void multiply_rows(std::span<const Weight> weights, std::span<const double> bias,
                                                 std::size_t inputs, std::span<const T> rows, std::span<T> results) {
    const std::size_t neurons = weights.size() / inputs;
    const std::size_t row_count = rows.size() / inputs;
    std::vector<T> columns(inputs * block_rows);
    for (std::size_t first = 0; first < row_count; first += block_rows) {
        const std::size_t count = std::min(block_rows, row_count - first);
        for (std::size_t r = 0; r < count; ++r) {
            for (std::size_t i = 0; i < inputs; ++i) columns[i * block_rows + r] = rows[(first + r) * inputs + i];
        }
        for (std::size_t n = 0; n < neurons; ++n) {
            std::array<T, block_rows> sums{};
            if (!bias.empty()) sums.fill(static_cast<T>(bias[n]));
            for (std::size_t i = 0; i < inputs; ++i) {
                const auto weight = static_cast<T>(weights[n * inputs + i]);
                const T* const column = &columns[i * block_rows];
                for (std::size_t r = 0; r < block_rows; ++r) sums[r] += weight * column[r];
            }
            for (std::size_t r = 0; r < count; ++r) results[(first + r) * neurons + n] = sums[r];
        }
    }
}

FOR_EACH_VECTOR_WIDTH void multiply_doubles(std::span<const double> weights, std::span<const double> bias,
                                            std::size_t inputs, std::span<const double> rows,
                                            std::span<double> results) {
    multiply_rows(weights, bias, inputs, rows, results);
}

FOR_EACH_VECTOR_WIDTH void multiply_floats(std::span<const double> weights, std::span<const double> bias,
                                           std::size_t inputs, std::span<const float> rows, std::span<float> results) {
    multiply_rows(weights, bias, inputs, rows, results);
}

FOR_EACH_VECTOR_WIDTH void multiply_integers(std::span<const std::int16_t> weights, std::size_t inputs,
                                             std::span<const double> rows, std::span<double> results) {
    multiply_rows(weights, {}, inputs, rows, results);
}

std::size_t result_count(std::size_t weights, std::size_t inputs, std::size_t values) {
    return values / inputs * (weights / inputs);
}

}  // namespace

std::vector<double> dense_product(std::span<const double> weights, std::span<const double> bias, std::size_t inputs,
                                  std::span<const double> rows) {
    std::vector<double> results(result_count(weights.size(), inputs, rows.size()));
    multiply_doubles(weights, bias, inputs, rows, results);
    return results;
}

std::vector<float> dense_product(std::span<const double> weights, std::span<const double> bias, std::size_t inputs,
                                 std::span<const float> rows) {
    std::vector<float> results(result_count(weights.size(), inputs, rows.size()));
    multiply_floats(weights, bias, inputs, rows, results);
    return results;
}

std::vector<double> dense_product(std::span<const std::int16_t> weights, std::size_t inputs,
                                  std::span<const double> rows) {
    std::vector<double> results(result_count(weights.size(), inputs, rows.size()));
    multiply_integers(weights, inputs, rows, results);
    return results;
}

}  // namespace netbake::generator
