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

/// Sets one neuron's sum for each row of a block. `columns` holds the block's first inputs, then its second, and so on.
template <class T, class Weight>
[[gnu::always_inline]] inline void sum_block(const Weight* weights, T bias, const T* columns, std::size_t inputs,
                                             T* results) {
    T sums[block_rows];
    for (T& sum : sums) sum = bias;
    for (std::size_t i = 0; i < inputs; ++i) {
        const auto weight = static_cast<T>(weights[i]);
        for (std::size_t r = 0; r < block_rows; ++r) sums[r] += weight * columns[i * block_rows + r];
    }
    for (std::size_t r = 0; r < block_rows; ++r) results[r] = sums[r];
}

// Clang compiles no template for several widths, and these may call nothing that is not inlined.

FOR_EACH_VECTOR_WIDTH void sum_doubles(const double* weights, double bias, const double* columns, std::size_t inputs,
                                       double* results) {
    sum_block(weights, bias, columns, inputs, results);
}

FOR_EACH_VECTOR_WIDTH void sum_floats(const double* weights, float bias, const float* columns, std::size_t inputs,
                                      float* results) {
    sum_block(weights, bias, columns, inputs, results);
}

FOR_EACH_VECTOR_WIDTH void sum_integers(const std::int16_t* weights, double bias, const double* columns,
                                        std::size_t inputs, double* results) {
    sum_block(weights, bias, columns, inputs, results);
}

template <class T, class Weight, class Sum>
std::vector<T> multiply_rows(std::span<const Weight> weights, std::span<const double> bias, std::size_t inputs,
                             std::span<const T> rows, Sum sum) {
    const std::size_t neurons = weights.size() / inputs;
    const std::size_t row_count = rows.size() / inputs;
    std::vector<T> results(row_count * neurons);
    std::vector<T> columns(inputs * block_rows);
    std::array<T, block_rows> sums{};
    for (std::size_t first = 0; first < row_count; first += block_rows) {
        const std::size_t count = std::min(block_rows, row_count - first);
        for (std::size_t r = 0; r < count; ++r) {
            for (std::size_t i = 0; i < inputs; ++i) columns[i * block_rows + r] = rows[(first + r) * inputs + i];
        }
        for (std::size_t n = 0; n < neurons; ++n) {
            sum(&weights[n * inputs], static_cast<T>(bias.empty() ? 0 : bias[n]), columns.data(), inputs, sums.data());
            for (std::size_t r = 0; r < count; ++r) results[(first + r) * neurons + n] = sums[r];
        }
    }
    return results;
}

}  // namespace

std::vector<double> dense_product(std::span<const double> weights, std::span<const double> bias, std::size_t inputs,
                                  std::span<const double> rows) {
    return multiply_rows(weights, bias, inputs, rows, sum_doubles);
}

std::vector<float> dense_product(std::span<const double> weights, std::span<const double> bias, std::size_t inputs,
                                 std::span<const float> rows) {
    return multiply_rows(weights, bias, inputs, rows, sum_floats);
}

std::vector<double> dense_product(std::span<const std::int16_t> weights, std::size_t inputs,
                                  std::span<const double> rows) {
    return multiply_rows(weights, {}, inputs, rows, sum_integers);
}

}  // namespace netbake::generator
