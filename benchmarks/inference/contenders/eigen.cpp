// Fixed sizes and no allocation for a call, blocks of 256 rows for a batch, and each in every layout that can win.

#define EIGEN_STACK_ALLOCATION_LIMIT 0
#include <Eigen/Core>
#include <numbers>
#include <unsupported/Eigen/SpecialFunctions>

#include "contender.hpp"

namespace netbake::benchmarks {
namespace {

constexpr int block_rows = 256;

/// Eigen fixes the order of a single row or column.
template <int Rows, int Columns, int Order = Eigen::ColMajor>
using matrix = Eigen::Matrix<scalar, Rows, Columns,
                             Rows == 1 && Columns != 1   ? Eigen::RowMajor
                             : Columns == 1 && Rows != 1 ? Eigen::ColMajor
                                                         : Order>;

/// Every form here is one that Eigen vectorises; its `select`, and its `tanh` of doubles, are not.
template <activation Kind>
[[gnu::always_inline]] inline void activate(auto&& s) {
    constexpr scalar zero = 0, one = 1, half = 0.5;
    constexpr scalar gain = Kind == activation::bipolar ? half : one;
    if constexpr (Kind == activation::tansig || Kind == activation::bipolar) {
        if constexpr (sizeof(scalar) == 4) {
            s = (s * gain).tanh();
        } else {
            s = one - 2 / ((s * (2 * gain)).exp() + one);
        }
    }
    if constexpr (Kind == activation::logsig) s = s.logistic();
    if constexpr (Kind == activation::relu) s = s.max(zero);
    if constexpr (Kind == activation::leaky_relu) s = s.max(s * scalar(0.01));
    if constexpr (Kind == activation::elu) s = s.max(zero) + s.min(zero).exp() - one;
    if constexpr (Kind == activation::silu) s *= s.logistic();
    if constexpr (Kind == activation::gelu) s *= half * (one + (s * (half * std::numbers::sqrt2_v<scalar>)).erf());
    if constexpr (Kind == activation::softplus) s = s.max(zero) + (one + (-s.abs()).exp()).log();
}

template <std::size_t L, int Order>
struct layer {
    static constexpr int width = layers[L].inputs, neurons = layers[L].neurons;
    static constexpr activation function = layers[L].function;
    static constexpr bool is_last = L + 1 == layers.size();
    using next = layer<L + 1, Order>;

    static inline matrix<neurons, width, Order> weights;
    static inline matrix<neurons, 1> bias;
    alignas(64) static inline std::array<scalar, std::size_t{neurons} * block_rows> block_values;

    static void take(const double* parameters) {
        for (int k = 0; k < neurons * width; ++k) weights(k / width, k % width) = static_cast<scalar>(*parameters++);
        for (scalar& value : bias) value = static_cast<scalar>(*parameters++);
        if constexpr (!is_last) next::take(parameters);
    }

    /// The lazy product unrolls, where the usual one calls a general kernel.
    template <bool Lazy>
    [[gnu::always_inline]] static void call(const auto& x, scalar* y) {
        matrix<neurons, 1> s;
        if constexpr (Lazy) {
            s = weights.lazyProduct(x) + bias;
        } else {
            s = bias;
            s.noalias() += weights * x;
        }
        activate<function>(s.array());
        if constexpr (function == activation::softmax) {
            s = (s.array() - s.maxCoeff()).exp();
            s *= 1 / s.sum();
        }
        if constexpr (is_last) {
            matrix<neurons, 1>::Map(y) = s;
        } else {
            next::template call<Lazy>(s, y);
        }
    }

    /// Each column of x is one of the caller's rows. The order decides whether vectors run down or across them.
    static void run_block(const auto& x, scalar* y) {
        auto s = matrix<neurons, Eigen::Dynamic, Order>::MapAligned(block_values.data(), neurons, x.cols());
        s.colwise() = bias;
        s.noalias() += weights * x;
        auto flat = Eigen::Array<scalar, Eigen::Dynamic, 1>::MapAligned(s.data(), s.size());
        activate<function>(flat);
        if constexpr (function == activation::softmax) {
            Eigen::Array<scalar, 1, Eigen::Dynamic, Eigen::RowMajor, 1, block_rows> each = s.colwise().maxCoeff();
            s.array().rowwise() -= each;
            flat = flat.exp();
            each = s.colwise().sum().cwiseInverse();
            s.array().rowwise() *= each;
        }
        if constexpr (is_last) {
            matrix<neurons, Eigen::Dynamic>::Map(y, neurons, x.cols()) = s;
        } else {
            next::run_block(s, y);
        }
    }
};

template <int Order, bool Lazy>
void predict(const scalar* x, scalar* y) {
    layer<0, Order>::template call<Lazy>(matrix<inputs, 1>::Map(x), y);
}

template <int Order>
void predict_batch(const scalar* x, scalar* y, std::size_t rows) {
    for (std::size_t first = 0; first < rows; first += block_rows) {
        const auto count = static_cast<Eigen::Index>(std::min<std::size_t>(block_rows, rows - first));
        layer<0, Order>::run_block(matrix<inputs, Eigen::Dynamic>::Map(x + first * inputs, inputs, count),
                                   y + first * outputs);
    }
}

}  // namespace

void enter(const double* parameters, std::span<const way>* ways) {
    using Eigen::ColMajor, Eigen::RowMajor;
    layer<0, ColMajor>::take(parameters);
    layer<0, RowMajor>::take(parameters);
    static constexpr std::array all{
        by_calls<predict<ColMajor, false>>,           by_calls<predict<ColMajor, true>>,
        by_calls<predict<RowMajor, false>>,           by_calls<predict<RowMajor, true>>,
        way{.batch = batch<predict_batch<ColMajor>>}, way{.batch = batch<predict_batch<RowMajor>>}};
    *ways = all;
}

}  // namespace netbake::benchmarks
