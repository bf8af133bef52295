// The way from a graph's operation to the kernels' formula for it. The interpreter runs that formula and the C writer
// traces it, so both compute what an emitted C++ header does.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>

#include <netbake/activations.hpp>
#include <netbake/kernels/functions/pairwise_add.hpp>
#include <netbake/kernels/functions/pairwise_divide.hpp>
#include <netbake/kernels/functions/pairwise_greater.hpp>
#include <netbake/kernels/functions/pairwise_greater_or_equal.hpp>
#include <netbake/kernels/functions/pairwise_maximum.hpp>
#include <netbake/kernels/functions/pairwise_minimum.hpp>
#include <netbake/kernels/functions/pairwise_multiply.hpp>
#include <netbake/kernels/functions/pairwise_subtract.hpp>

#include "model/functions.hpp"
#include "model/graph.hpp"

#define NETBAKE_INCLUDE_DEFINITIONS
#include "model/function_list.hpp"
#undef NETBAKE_INCLUDE_DEFINITIONS

namespace netbake::generator {

#define NETBAKE_FACTS(name) facts_in<definitions::name>(#name),
/// For constant expressions. Other code asks facts_of.
inline constexpr std::array facts_by_function{NETBAKE_EACH_FUNCTION(NETBAKE_FACTS)};
#undef NETBAKE_FACTS

/// Calls f with the activation's formula for numbers of type T. Softmax takes a whole row, and gives the identity.
template <class T, class F>
auto with_formula(const activation_op& op, const F& f) {
    return detail::with_formula<T>(op.function, [&](auto formula) {
        if constexpr (requires { formula.alpha; }) formula.alpha = op.alpha.value_or(formula.alpha);
        return f(formula);
    });
}

/// Likewise for a function. log_softmax gives the identity.
template <class T, class F>
auto with_formula(const function_op& op, const F& f) {
    const auto with_parameters = [&](auto formula) {
        if constexpr (requires { formula.low; }) {
            // Finite limits can be written as literals, and mean the same under -ffast-math.
            constexpr double largest = std::numeric_limits<T>::max();
            formula.low = std::clamp(op.low, -largest, largest);
            formula.high = std::clamp(op.high, -largest, largest);
        }
        return f(formula);
    };
    switch (op.kind) {
#define NETBAKE_CASE(name) \
    case function::name: return with_parameters(detail::formula_in<T, definitions::name>{});
        NETBAKE_EACH_FUNCTION(NETBAKE_CASE)
#undef NETBAKE_CASE
    }
    return f(kernels::purelin{});  // not reached
}

/// Calls f with the activation's formula for floats that only dense layers read.
template <class F>
auto with_hidden_formula(activation kind, const F& f) {
    return detail::with_definition(
        kind, [&]<class Definition>(Definition) { return f(detail::hidden_formula_in<float, Definition>{}); });
}

/// Calls f with the activation's rough formula, which is for float. Returns whether there is one.
template <class F>
bool with_rough_formula(activation kind, const F& f) {
    return detail::with_definition(kind, [&](auto definition) {
        using rough = typename decltype(definition.rough_formula)::type;
        if constexpr (!std::is_void_v<rough>) f(rough{});
        return !std::is_void_v<rough>;
    });
}

/// Calls f with the pairing's definitions::named_formula.
template <class F>
auto with_named_formula(pairing kind, const F& f) {
    switch (kind) {
    case pairing::add: return f(NETBAKE_FORMULA(pairwise_add));
    case pairing::subtract: return f(NETBAKE_FORMULA(pairwise_subtract));
    case pairing::multiply: return f(NETBAKE_FORMULA(pairwise_multiply));
    case pairing::divide: return f(NETBAKE_FORMULA(pairwise_divide));
    case pairing::maximum: return f(NETBAKE_FORMULA(pairwise_maximum));
    case pairing::minimum: return f(NETBAKE_FORMULA(pairwise_minimum));
    case pairing::greater: return f(NETBAKE_FORMULA(pairwise_greater));
    case pairing::greater_or_equal: return f(NETBAKE_FORMULA(pairwise_greater_or_equal));
    }
    return f(NETBAKE_FORMULA(pairwise_add));  // not reached
}

/// Calls f with the pairing's formula, which serves every type of number.
template <class F>
auto with_formula(pairing kind, const F& f) {
    return with_named_formula(kind, [&]<class Formula>(definitions::named_formula<Formula>) { return f(Formula{}); });
}

}  // namespace netbake::generator
