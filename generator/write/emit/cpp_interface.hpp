#pragma once

#include <map>
#include <string>

#include "model/model.hpp"

namespace netbake::generator {

/// The holes that every C++ header's template has. `contents` is whatever else sets this model apart.
std::map<std::string_view, std::string> cpp_interface(const model& source, const std::string& name,
                                                      precision number_type, const std::string& contents);

}  // namespace netbake::generator
