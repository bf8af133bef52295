#pragma once

/// A graph as calls to the functions of templates/c_kernels.h.in. Every name starts with baked_.

#include <string>
#include <vector>

#include "emit/emit.hpp"

namespace netbake::generator {

struct c_array {
    std::string name, comment;
    std::vector<double> values;
    bool holds_positions = false;
};

struct c_program {
    std::vector<c_array> arrays;
    std::string functions;  ///< those that are made for this model
    std::string predict;    ///< the statements that turn x into y
    std::string jacobian;   ///< likewise, with dy_dx
    footprint cost;
};

/// Takes a simplified graph.
c_program lower_to_c(graph network, precision number_type);

}  // namespace netbake::generator
