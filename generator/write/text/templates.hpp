#pragma once

/// The templates, and their small language.
///
///     @name@        a hole, which takes its value as it is
///     @name(text)@  a hole whose value has {} where the text goes; the text may have holes of its own
///     @@            a plain @
///     $             the value of the hole called "$", where there is one: the prefix of a model's private names
///
/// A value is never read as a template again, so users' text stays text.

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace netbake::generator {

using hole_values = std::map<std::string_view, std::string>;

/// The text of a file as it was at build time, by its path in templates/, or a kernel header as "kernels/...".
std::string_view embedded_text(std::string_view file_name);

/// A hole without a value is a fault in netbake, and throws.
std::string fill_text(std::string_view text, const hole_values& values);

inline std::string fill_template(std::string_view file_name, const hole_values& values) {
    return fill_text(embedded_text(file_name), values);
}

/// A file of sections starts each with a line "== name" or "== name: what it needs". Before the first, it says what
/// the file is for.
struct template_section {
    std::vector<std::string_view> needs;
    std::string_view text;  ///< without the newlines at its end
};

/// From the first of the files that has a section of this name. Throws if none has.
template_section find_section(std::span<const std::string_view> file_names, std::string_view name);

}  // namespace netbake::generator
