#include "source/kernel_text.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <stdexcept>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "text/templates.hpp"

namespace netbake::generator {
namespace {

/// It has only macros, which stand outside the model's namespace.
constexpr std::string_view target_header = "target.hpp";

std::string_view text_of(std::string_view header) { return embedded_text(fmt::format("kernels/{}", header)); }

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    for (const auto line : std::views::split(text, '\n')) lines.emplace_back(line.begin(), line.end());
    return lines;
}

/// An emitted header undefines its macros at its end, so they must not be the library's own. Only the one that the user
/// defines keeps its name.
std::string with_own_macros(std::string_view text) {
    constexpr std::string_view prefix = "NETBAKE_";
    std::string renamed;
    for (std::size_t at = text.find(prefix); at != text.npos; at = text.find(prefix)) {
        renamed += text.substr(0, at);
        renamed += text.substr(at).starts_with("NETBAKE_NO_SIMD") ? prefix : "BAKED_";
        text.remove_prefix(at + prefix.size());
    }
    return renamed.append(text);
}

/// The macros, without the file's opening comment.
std::string target_macros() {
    const std::string_view text = text_of(target_header);
    return with_own_macros(text.substr(text.find("\n// ") + 1));
}

}  // namespace

void kernel_text::add(const std::string& header) {
    if (header == target_header || !added_.insert(header).second) return;

    constexpr std::string_view opening = "inline namespace NETBAKE_TARGET {\n\n";
    constexpr std::string_view closing = "}  // namespace NETBAKE_TARGET";
    const std::string_view text = text_of(header);
    const std::size_t head_size = text.find(opening);
    if (head_size == text.npos) throw std::logic_error(fmt::format("{} has no kernels", header));

    constexpr std::string_view own_include = "#include \"";
    for (const std::string_view line : lines_of(text.substr(0, head_size))) {
        if (line.starts_with(own_include)) {
            const std::string_view name = line.substr(own_include.size(), line.rfind('"') - own_include.size());
            add((std::filesystem::path(header).parent_path() / name).lexically_normal().generic_string());
        } else if (line.starts_with("#include <")) {
            standard_includes_.insert(line);
        }
    }
    const std::size_t first = head_size + opening.size();
    declarations_ += with_own_macros(text.substr(first, text.find(closing) - first));
}

std::string kernel_text::prologue() const {
    return fmt::format("{}\n\n{}", fmt::join(standard_includes_, "\n"), target_macros());
}

std::string kernel_text::epilogue() const {
    constexpr std::string_view define = "#define ";
    const std::string macros = target_macros() + declarations_;
    std::set<std::string_view> names;
    for (const std::string_view line : lines_of(macros)) {
        if (line.starts_with(define))
            names.insert(line.substr(define.size(), line.find_first_of(" (", define.size()) - define.size()));
    }
    return fmt::format("#undef {}\n", fmt::join(names, "\n#undef "));
}

}  // namespace netbake::generator
