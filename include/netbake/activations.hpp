// The activations as types, such as the `tansig` of `dense<4, tansig>`, and the way from each to its formula and its
// facts. All of it follows from activation_list.hpp.
#ifndef NETBAKE_ACTIVATIONS_HPP
#define NETBAKE_ACTIVATIONS_HPP

#include <concepts>
#include <type_traits>

#include "function_facts.hpp"
#include "layer_shape.hpp"

#define NETBAKE_INCLUDE_DEFINITIONS
#include "activation_list.hpp"
#undef NETBAKE_INCLUDE_DEFINITIONS

namespace netbake {
inline namespace NETBAKE_TARGET {

namespace detail {

/// The formula that a definition gives for numbers of type T.
template <class T, class Definition>
using formula_in =
    typename std::conditional_t<sizeof(T) == 4 && !Definition::float_formula.name.empty(),
                                decltype(Definition::float_formula), decltype(Definition::formula)>::type;

/// The same for values that only dense layers read.
template <class T, class Definition>
using hidden_formula_in =
    std::conditional_t<sizeof(T) == 4 && !Definition::hidden_formula.name.empty(),
                       typename decltype(Definition::hidden_formula)::type, formula_in<T, Definition>>;

template <activation Kind>
struct definition_of;

#define NETBAKE_DEFINITION(name) \
    template <>                  \
    struct definition_of<activation::name> : definitions::name {};
NETBAKE_EACH_ACTIVATION(NETBAKE_DEFINITION)
#undef NETBAKE_DEFINITION

/// Softmax is no function of one value. Its formula is the identity, and its layer's kernel does the rest.
template <class T, activation Kind>
using formula = formula_in<T, definition_of<Kind>>;

/// Calls f with the definition of an activation that is known only at run time.
template <class F>
constexpr decltype(auto) with_definition(activation kind, F f) {
    switch (kind) {
#define NETBAKE_CASE(name) \
    case activation::name: return f(definitions::name{});
        NETBAKE_EACH_ACTIVATION(NETBAKE_CASE)
#undef NETBAKE_CASE
    }
    return f(definitions::purelin{});  // not reached
}

/// Calls f with the formula of an activation that is known only at run time.
template <class T, class F>
constexpr decltype(auto) with_formula(activation kind, F f) {
    return with_definition(kind, [&]<class Definition>(Definition) { return f(formula_in<T, Definition>{}); });
}

#define NETBAKE_FACTS(name) facts_in<definitions::name>(#name),
inline constexpr function_facts facts_by_activation[] = {NETBAKE_EACH_ACTIVATION(NETBAKE_FACTS)};
#undef NETBAKE_FACTS

/// It does not index that table, so that firmware which reads one fact does not have to hold them all.
NETBAKE_INLINE constexpr function_facts activation_facts(activation kind) noexcept {
    switch (kind) {
#define NETBAKE_CASE(name) \
    case activation::name: return facts_in<definitions::name>(#name);
        NETBAKE_EACH_ACTIVATION(NETBAKE_CASE)
#undef NETBAKE_CASE
    }
    return {};  // not reached
}

}  // namespace detail

/// Names an activation in a layer's type. It can also be called by itself: `tansig{}(0.5)`.
template <activation Kind>
struct activation_function {
    static constexpr activation kind = Kind;

    template <std::floating_point T>
        requires(!detail::activation_facts(Kind).takes_whole_row)
    constexpr T operator()(T net_input) const noexcept {
        return detail::formula<T, Kind>{}.value(net_input);
    }
};

// One type for each activation: purelin, tansig, logsig and so on.
// NOLINTNEXTLINE(bugprone-macro-parentheses): a name that is being declared takes none
#define NETBAKE_TYPE(name) using name = activation_function<activation::name>;
NETBAKE_EACH_ACTIVATION(NETBAKE_TYPE)
#undef NETBAKE_TYPE

}  // namespace NETBAKE_TARGET
}  // namespace netbake

#endif
