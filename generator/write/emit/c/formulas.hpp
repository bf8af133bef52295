#pragma once

#include <string>

#include "model/graph.hpp"

namespace netbake::generator {

/// The statements for the two loops of templates/c_formula.h.in.
struct c_formula {
    std::string name, value, slope;
};

c_formula c_formula_of(const activation_op& op, bool is_rough, precision number_type);
c_formula c_formula_of(const function_op& op, precision number_type);

/// baked_decay, baked_logarithm and baked_reciprocal_root, for the steps that take a whole row.
std::string c_row_formulas(precision number_type);

}  // namespace netbake::generator
