#pragma once

#include "emit/emit.hpp"

namespace netbake::generator {

/// What differs between a C header in floating point and one in integers.
struct c_parts {
    std::vector<std::string> accuracy;
    footprint cost;
    precision number_type;
    std::string declarations;  ///< of the calls that only this kind has
    std::string body;          ///< it defines those, and `predict` and `self_test`
};

/// Adds what every C header has. In the parts, names that start with baked_ become the model's.
emitted_source assemble_c_header(const model& source, const std::string& name, const c_parts& parts);

}  // namespace netbake::generator
