#include "passes/polynomial.hpp"

#include <algorithm>

#include "model/node_queries.hpp"

namespace netbake::generator {
namespace {

void add_term(polynomial& p, const monomial& term, double amount) {
    p[term] += amount;
    if (p[term] == 0) p.erase(term);
}

}  // namespace

polynomial plus(polynomial a, const polynomial& b, double factor) {
    for (const auto& [term, amount] : b) add_term(a, term, factor * amount);
    return a;
}

polynomial times(const polynomial& a, const polynomial& b) {
    polynomial product;
    for (const auto& [left, left_amount] : a) {
        for (const auto& [right, right_amount] : b) {
            const monomial term{left.x + right.x, left.mean + right.mean, left.mean_square + right.mean_square,
                                left.curve + right.curve};
            add_term(product, term, left_amount * right_amount);
        }
    }
    return product;
}

double coefficient(const polynomial& p, const monomial& term) {
    const auto found = p.find(term);
    return found == p.end() ? 0 : found->second;
}

bool are_equal_as_stored(const polynomial& a, const polynomial& b, precision number_type) {
    return std::ranges::equal(a, b, [&](const auto& left, const auto& right) {
        return left.first == right.first && are_equal_as_stored(left.second, right.second, number_type);
    });
}

}  // namespace netbake::generator
