#pragma once

#include <string>
#include <string_view>

namespace netbake::generator {

/// Refuses a model file that is not JSON, repeats a key or is past a limit, naming the line and the layer.
/// It builds nothing, so a refusal costs no memory.
void check_json_syntax(std::string_view text, const std::string& file_name);

}  // namespace netbake::generator
