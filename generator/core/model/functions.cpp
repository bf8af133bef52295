#include "model/functions.hpp"

#include <cstddef>

#include "model/formulas.hpp"

namespace netbake::generator {

const function_facts& facts_of(activation kind) { return detail::facts_by_activation[static_cast<std::size_t>(kind)]; }

const function_facts& facts_of(function kind) { return facts_by_function.at(static_cast<std::size_t>(kind)); }

std::string_view formula_name(pairing kind) {
    return with_named_formula(kind, [](auto formula) { return formula.name; });
}

}  // namespace netbake::generator
