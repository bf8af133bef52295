// Activations as values, for code that chooses one at run time. activations.hpp has their types and formulas.
#pragma once

#include <array>

#include "activation_list.hpp"

namespace netbake {

#define NETBAKE_ENUMERATOR(name) name,
enum class activation { NETBAKE_EACH_ACTIVATION(NETBAKE_ENUMERATOR) };
#undef NETBAKE_ENUMERATOR

#define NETBAKE_VALUE(name) activation::name,
inline constexpr std::array all_activations{NETBAKE_EACH_ACTIVATION(NETBAKE_VALUE)};
#undef NETBAKE_VALUE

}  // namespace netbake
