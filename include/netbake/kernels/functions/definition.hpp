// How a function is defined. Each has one header in this folder, with two parts.
//
// The first part is its formula: a struct in netbake::kernels that is named like the header, with
//
//     V value(V s)         the function at s
//     V slope(V s, V a)    its derivative at s, given that a is value(s)
//
// A pairing has only value(a, b). Its derivative is a rule of the generator's compile/program/differentiate.cpp.
//
// V is a plain number, a vector, or the number that the C writer traces. So a formula has no branches on its values,
// and uses only + - * /, comparisons with `choose`, at_least, at_most, clamped, and the primitives that the C writer
// defines in its own way: magnitude, power_of_two_near, nearest_whole, split_binary, guess_reciprocal_root,
// not_a_number and infinity. It calls them unqualified. This part is copied into emitted headers, with every header
// that it includes in quotes, so it is C++17 and includes no more than it needs.
//
// The second part is never emitted. It is a struct in netbake::definitions that is named like the function's
// enumerator, derives from `defaults`, and states the facts that differ from them. netbake/activation_list.hpp lists
// the activations, and the generator's model/function_list.hpp lists the functions that only imported models use.
//
// An activation may also name a hidden formula, for float values that only dense layers read. It is shorter, and is
// within 6e-7 of the function, or that share of |s| for a ramp. It may leave the function's range by as much. Where
// the function's tail tends to 0, such a formula loses the tail's digits, and is taken only on evidence of no harm.
#ifndef NETBAKE_KERNELS_FUNCTIONS_DEFINITION_HPP
#define NETBAKE_KERNELS_FUNCTIONS_DEFINITION_HPP

#include <string_view>

#include "special_values.hpp"

/// Ties a formula's type to its name, by which a writer finds its header.
#define NETBAKE_FORMULA(name) \
    netbake::definitions::named_formula<netbake::kernels::name> { #name }

namespace netbake::definitions {

// Definitions name formulas, which differ between instruction sets, so they too are in the target's namespace.
namespace NETBAKE_TARGET {}
using namespace NETBAKE_TARGET;

template <class Formula>
struct named_formula {
    using type = Formula;
    std::string_view name;
};

/// A definition must add `name`, `cycles` and `formula`. netbake/function_facts.hpp says what each fact means.
struct defaults {
    static constexpr std::string_view alias{};
    static constexpr double lowest = -kernels::infinity(0.0);
    static constexpr double highest = kernels::infinity(0.0);
    static constexpr double level_beyond = 0;
    static constexpr double active_range = 0;
    static constexpr bool is_ramp = false;
    static constexpr bool is_periodic = false;
    static constexpr bool is_rectifier = false;
    static constexpr bool takes_whole_row = false;
    static constexpr named_formula<void> float_formula{};  ///< where float does not use `formula`
    static constexpr named_formula<void> hidden_formula{};
    static constexpr bool hidden_formula_loses_tail = false;
    static constexpr named_formula<void> rough_formula{};
};

}  // namespace netbake::definitions

#endif
