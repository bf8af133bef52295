#include "support/option_names.hpp"

#include <fmt/core.h>

namespace netbake::generator {
namespace {

std::string as_in_the_api(std::string_view name, std::string_view value) {
    return value.empty() ? fmt::format("`{}`", name) : fmt::format("`{} = {}`", name, value);
}

option_spelling current_spelling = as_in_the_api;

}  // namespace

void spell_options_with(option_spelling spelling) { current_spelling = spelling; }

std::string option_text(std::string_view name, std::string_view value) { return current_spelling(name, value); }

}  // namespace netbake::generator
