#pragma once

/// What a header declares before its weights: its number types, its sizes, and the names of its inputs and outputs.

#include <optional>
#include <string>
#include <vector>

#include "model/model.hpp"
#include "program/constants.hpp"

namespace netbake::generator {

std::string cpp_interface(const model& source, precision number_type, std::optional<integer_width> integers);

/// `attribute` stands before each array of names, which a program may well not use.
std::string c_interface(const model& source, const std::string& name, precision number_type,
                        std::optional<integer_width> integers, std::string_view attribute);

/// input_low and input_high. Takes a model that has ranges.
std::vector<stored_array> range_arrays(const model& source, precision number_type);

}  // namespace netbake::generator
