#pragma once

/// What each operation does to row-major rows of `width` values, in plain scalar code.
///
/// The graph's reference interpreter calls these in double, and the program's interpreter in the program's own
/// arithmetic. Functions come from the kernels' formulas, not from the C library, whose last digits vary by processor.

#include <cstddef>
#include <span>
#include <variant>
#include <vector>

#include "model/functions.hpp"
#include "model/graph.hpp"

namespace netbake::generator {

/// A function of one number. It is never softmax or its logarithm, which take a whole row.
using scalar_function = std::variant<activation_op, function_op>;

inline const function_facts& facts_of(const scalar_function& function) {
    const auto* const op = std::get_if<activation_op>(&function);
    return op != nullptr ? facts_of(op->function) : facts_of(std::get<function_op>(function).kind);
}

/// T is float or double. Operands that are taken by value become the result.
template <class T>
struct row_math {
    using rows = std::vector<T>;

    static rows apply(const scalar_function& function, rows x);

    /// Uses the activation's hidden formula, and computes in float.
    static rows apply_hidden(activation function, rows x);

    /// Takes an activation that has a rough formula, and computes in float.
    static rows apply_roughly(activation function, rows x);

    /// The function's slope at each x, where y holds its values there.
    static rows slopes(const scalar_function& function, rows x, std::span<const T> y);

    static rows softmax(rows x, std::size_t width);
    static rows log_softmax(rows x, std::size_t width);

    static rows normalise(norm_op norm, rows x, std::size_t width);

    /// In each place of a row, the factor by which `normalise` scales that row.
    static rows norm_factors(norm_op norm, rows x, std::size_t width);

    static rows scale(std::span<const double> offset, std::span<const double> gain, std::span<const double> shift,
                      rows x);

    static rows combine(pairing kind, rows a, std::span<const T> b);

    static rows pick(std::span<const std::size_t> positions, std::span<const T> x, std::size_t width);

    static rows join(std::span<const T> a, std::size_t a_width, std::span<const T> b, std::size_t b_width);

    static rows repeat(std::span<const double> row, std::size_t count);
};

extern template struct row_math<float>;
extern template struct row_math<double>;

}  // namespace netbake::generator
