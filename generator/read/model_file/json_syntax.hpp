#pragma once

/// A first pass over the text of a model file, before a document is built from it.
///
/// The JSON library alone would keep the last of two equal keys without a word, would nest without limit, and would
/// word its errors for programmers.

#include <string>
#include <string_view>

namespace netbake::generator {

/// Refuses text that is not JSON, repeats a key or is past a limit, and names the line and the layer or step.
/// It builds nothing, so a refusal costs no memory.
void check_json_syntax(std::string_view text, const std::string& file_name);

}  // namespace netbake::generator
