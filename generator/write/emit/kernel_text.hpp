#pragma once

#include <span>
#include <string>
#include <string_view>

namespace netbake::generator {

/// The preprocessor lines that pick the instruction set.
std::string target_text();

/// The declarations in these kernel headers that `user` needs, directly or through each other, in their own order.
std::string kernel_text(std::span<const std::string_view> headers, std::string_view user);

/// The paragraphs that declare a name which `user` needs, directly or not.
std::string needed_paragraphs(std::span<const std::string_view> texts, std::string_view user);

}  // namespace netbake::generator
