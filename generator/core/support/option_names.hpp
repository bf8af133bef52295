#pragma once

/// How messages mention an option. Code below the command line knows an option only by its name in the API, such as
/// `precision`. A program that offers the options under other spellings says so once, before it calls the API.

#include <string>
#include <string_view>

namespace netbake::generator {

/// Gives the text for an option, and for its value unless that is empty.
using option_spelling = std::string (*)(std::string_view name, std::string_view value);

void spell_options_with(option_spelling spelling);

/// "`precision = f64`" for a caller of the API, and "--precision f64" on the command line.
std::string option_text(std::string_view name, std::string_view value = {});

}  // namespace netbake::generator
