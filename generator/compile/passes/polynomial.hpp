#pragma once

/// Small polynomials in four symbols, with which recognise.cpp multiplies out a formula, whatever order it is spelled
/// in.

#include <compare>
#include <map>

#include "model/precision.hpp"

namespace netbake::generator {

/// A product of symbols, as the power of each.
struct monomial {
    int x = 0;            ///< one value of a row
    int mean = 0;         ///< the mean of x over the row
    int mean_square = 0;  ///< the mean of x^2 over the row
    int curve = 0;        ///< the result of the formula's one function that is no polynomial, such as erf

    auto operator<=>(const monomial&) const = default;
};

/// Each monomial with its coefficient, which is never 0.
using polynomial = std::map<monomial, double>;

/// a + factor b
polynomial plus(polynomial a, const polynomial& b, double factor = 1);

polynomial times(const polynomial& a, const polynomial& b);

/// The coefficient of the monomial, or 0.
double coefficient(const polynomial& p, const monomial& term);

/// Whether the two have the same monomials, with coefficients that are equal but for the rounding of stored constants.
bool are_equal_as_stored(const polynomial& a, const polynomial& b, precision number_type);

}  // namespace netbake::generator
