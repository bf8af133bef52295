// The functions as <cmath> computes them in long double. They share no arithmetic with the formulas.
#pragma once

#include <optional>
#include <string_view>

namespace netbake::testing {

/// `alpha` is that of leaky_relu or elu, where it is not the usual one. Other functions ignore it.
using exact_function = long double (*)(long double s, std::optional<double> alpha);

/// Takes the function's name in files, and throws if it has no entry. An infinite s gives the limit. A clip has no
/// limits here, and a function of a whole row is the identity, like its formula.
exact_function exact_function_named(std::string_view name);

}  // namespace netbake::testing
