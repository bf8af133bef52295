#include "emit/cpp_interface.hpp"

#include <fmt/format.h>

#include "emit/description.hpp"
#include "emit/kernel_text.hpp"
#include "emit/source_text.hpp"
#include "text/templates.hpp"

namespace netbake::generator {

std::map<std::string_view, std::string> cpp_interface(const model& source, const std::string& name,
                                                      precision number_type, const std::string& contents) {
    std::string names;
    for (const auto& [array, kind, words] : name_lists(source)) {
        names += fmt::format(
            "\ninline constexpr std::array<const char*, {}_count> {}{};\nnamespace {} {{\nenum : std::size_t {};\n}}\n",
            kind == "input" ? "input" : "output", array, string_list(words), kind,
            brace_list(member_identifiers(words)));
    }
    const std::string ranges = ranges_text("in_range.hpp.in", source, number_type);
    const std::string scalar = number_type == precision::f32 ? "float" : "double";
    const std::string inputs = fmt::to_string(source.network.input_count());
    return {{"name", name},
            {"target", target_text()},
            {"scalar", scalar},
            {"input_count", inputs},
            {"output_count", fmt::to_string(source.network.output_count())},
            {"names", names},
            {"in_range", ranges},
            {"fingerprint", fingerprint_of(contents + names + ranges + scalar)},
            {"predict", fill_template("predict.hpp.in", {{"name", name}, {"input_count", inputs}})},
            {"extras", std::string(source.is_classifier() ? embedded_text("classify.hpp.in") : "")}};
}

}  // namespace netbake::generator
