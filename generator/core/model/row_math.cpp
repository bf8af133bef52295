#include "model/row_math.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/formulas.hpp"

namespace netbake::generator {
namespace {

template <class T, class Change>
void for_each_row(std::vector<T>& values, std::size_t width, Change change) {
    for (std::size_t first = 0; first < values.size(); first += width) change(std::span(values).subspan(first, width));
}

template <class T>
T sum_of(std::span<T> row) {
    return std::accumulate(row.begin(), row.end(), T{0});
}

/// Subtracts each row's largest value, so that no exponential overflows. An infinite peak becomes 0, its limit.
template <class T>
void subtract_peaks(std::vector<T>& values, std::size_t width) {
    for_each_row(values, width, [](std::span<T> row) {
        const T peak = std::ranges::max(row);
        for (T& value : row) value = value == peak ? 0 : value - peak;
    });
}

/// Subtracts the row's mean if the norm centres, and returns sqrt(variance + epsilon).
template <class T>
T centre_and_measure(norm_op norm, std::span<T> row) {
    const auto count = static_cast<T>(row.size());
    const T mean = norm.centres ? sum_of(row) / count : 0;
    const auto root_of_epsilon = static_cast<T>(std::sqrt(norm.epsilon));
    T peak = root_of_epsilon;
    for (T& value : row) {
        value -= mean;
        peak = std::max(peak, std::abs(value));
    }
    // Measured against the peak, no square overflows, and those that underflow do not matter.
    T squares = 0;
    for (const T value : row) squares += (value / peak) * (value / peak);
    return peak * std::sqrt(squares / count + (root_of_epsilon / peak) * (root_of_epsilon / peak));
}

template <class T, class Use>
void with_formula_of(const scalar_function& function, const Use& use) {
    std::visit([&](const auto& op) { with_formula<T>(op, use); }, function);
}

}  // namespace

template <class T>
auto row_math<T>::apply(const scalar_function& function, rows x) -> rows {
    with_formula_of<T>(function, [&](auto formula) {
        for (T& value : x) value = formula.value(value);
    });
    return x;
}

template <class T>
auto row_math<T>::apply_hidden(activation function, rows x) -> rows {
    with_hidden_formula(function, [&](auto formula) {
        for (T& value : x) value = formula.value(static_cast<float>(value));
    });
    return x;
}

template <class T>
auto row_math<T>::apply_roughly(activation function, rows x) -> rows {
    with_rough_formula(function, [&](auto formula) {
        for (T& value : x) value = formula.value(static_cast<float>(value));
    });
    return x;
}

template <class T>
auto row_math<T>::slopes(const scalar_function& function, rows x, std::span<const T> y) -> rows {
    with_formula_of<T>(function, [&](auto formula) {
        for (std::size_t k = 0; k < x.size(); ++k) x[k] = formula.slope(x[k], y[k]);
    });
    return x;
}

template <class T>
auto row_math<T>::softmax(rows x, std::size_t width) -> rows {
    subtract_peaks(x, width);
    x = apply(function_op{function::exp}, std::move(x));
    for_each_row(x, width, [](std::span<T> row) {
        const T total = sum_of(row);
        for (T& value : row) value /= total;
    });
    return x;
}

template <class T>
auto row_math<T>::log_softmax(rows x, std::size_t width) -> rows {
    subtract_peaks(x, width);
    rows powers = apply(function_op{function::exp}, x);
    rows totals;
    for_each_row(powers, width, [&](std::span<T> row) { totals.push_back(sum_of(row)); });
    const rows log_totals = apply(function_op{function::log}, std::move(totals));
    for (std::size_t k = 0; k < x.size(); ++k) x[k] -= log_totals[k / width];
    return x;
}

template <class T>
auto row_math<T>::normalise(norm_op norm, rows x, std::size_t width) -> rows {
    for_each_row(x, width, [&](std::span<T> row) {
        const T spread = centre_and_measure(norm, row);
        for (T& value : row) value /= spread;
    });
    return x;
}

template <class T>
auto row_math<T>::norm_factors(norm_op norm, rows x, std::size_t width) -> rows {
    for_each_row(x, width, [&](std::span<T> row) { std::ranges::fill(row, 1 / centre_and_measure(norm, row)); });
    return x;
}

template <class T>
auto row_math<T>::scale(std::span<const double> offset, std::span<const double> gain, std::span<const double> shift,
                        rows x) -> rows {
    for_each_row(x, offset.size(), [&](std::span<T> row) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i] = (row[i] - static_cast<T>(offset[i])) * static_cast<T>(gain[i]) + static_cast<T>(shift[i]);
        }
    });
    return x;
}

template <class T>
auto row_math<T>::combine(pairing kind, rows a, std::span<const T> b) -> rows {
    with_formula(kind, [&](auto formula) {
        for (std::size_t k = 0; k < a.size(); ++k) a[k] = formula.value(a[k], b[k]);
    });
    return a;
}

template <class T>
auto row_math<T>::pick(std::span<const std::size_t> positions, std::span<const T> x, std::size_t width) -> rows {
    rows picked;
    picked.reserve(x.size() / width * positions.size());
    for (std::size_t first = 0; first < x.size(); first += width) {
        for (const std::size_t position : positions) picked.push_back(x[first + position]);
    }
    return picked;
}

template <class T>
auto row_math<T>::join(std::span<const T> a, std::size_t a_width, std::span<const T> b, std::size_t b_width) -> rows {
    rows joined;
    joined.reserve(a.size() + b.size());
    for (std::size_t r = 0; r < a.size() / a_width; ++r) {
        std::ranges::copy(a.subspan(r * a_width, a_width), std::back_inserter(joined));
        std::ranges::copy(b.subspan(r * b_width, b_width), std::back_inserter(joined));
    }
    return joined;
}

template <class T>
auto row_math<T>::repeat(std::span<const double> row, std::size_t count) -> rows {
    rows repeated;
    repeated.reserve(row.size() * count);
    for (std::size_t r = 0; r < count; ++r) {
        for (const double value : row) repeated.push_back(static_cast<T>(value));
    }
    return repeated;
}

template struct row_math<float>;
template struct row_math<double>;

}  // namespace netbake::generator
