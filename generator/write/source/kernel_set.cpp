#include "source/kernel_set.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace netbake::generator {
namespace {

std::vector<std::string_view> files_for(const program& code) {
    const bool is_plain = code.style == code_style::plain;
    if (!code.integers)
        return {is_plain ? "scalar/plain_floats.in" : "scalar/tiled_floats.in", "scalar/rows.in", "scalar/macros.in"};
    if (is_plain) return {"scalar/plain_integers.in", "scalar/integers.in", "scalar/macros.in"};
    return {code.integers == integer_width::int8 ? "scalar/int8_tile.in" : "scalar/int16_tile.in",
            "scalar/tiled_integers.in", "scalar/integers.in", "scalar/macros.in"};
}

}  // namespace

kernel_set::kernel_set(const dialect& words, const program& code) : words_(words), files_(files_for(code)) {}

std::string kernel_set::use(std::string_view name) { return use_instance(name, std::string(name), {}); }

std::string kernel_set::use_instance(std::string_view section, const std::string& name, hole_values holes) {
    if (used_.insert(name).second) {
        const template_section found = find_section(files_, section);
        for (const std::string_view needed : found.needs) {
            if (needed.starts_with('<')) {
                standard_headers_.insert(needed);
            } else {
                use(needed);
            }
        }
        if (!found.text.empty()) definitions_.push_back(words_.kernel_text(found.text, std::move(holes)));
    }
    return words_.private_name(name);
}

std::string kernel_set::includes() const {
    std::string lines;
    for (const std::string_view header : standard_headers_) lines += fmt::format("#include {}\n", header);
    return lines;
}

std::string kernel_set::definitions() const { return fmt::to_string(fmt::join(definitions_, "\n\n")); }

}  // namespace netbake::generator
