// The functions that a graph can apply, and the facts about each. formulas.hpp has the templates that compute them.
#pragma once

#include <array>
#include <string_view>

#include <netbake/activation_enum.hpp>
#include <netbake/function_facts.hpp>

#include "model/function_list.hpp"

namespace netbake::generator {

#define NETBAKE_ENUMERATOR(name) name,
/// A function that imported models use, and that training does not.
enum class function { NETBAKE_EACH_FUNCTION(NETBAKE_ENUMERATOR) };
#undef NETBAKE_ENUMERATOR

#define NETBAKE_VALUE(name) function::name,
inline constexpr std::array all_functions{NETBAKE_EACH_FUNCTION(NETBAKE_VALUE)};
#undef NETBAKE_VALUE

using netbake::all_activations;
using netbake::function_facts;

const function_facts& facts_of(activation kind);
const function_facts& facts_of(function kind);

enum class pairing;  // in graph.hpp

/// The name of the pairing's formula in netbake/kernels/functions/.
std::string_view formula_name(pairing kind);

}  // namespace netbake::generator
