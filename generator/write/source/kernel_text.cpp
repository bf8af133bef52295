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

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (std::size_t at = text.find(from); at != text.npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

/// The same for an edit that the header depends on, which must not lapse when the kernels are reworded.
std::string edited(std::string_view text, std::string_view from, std::string_view to) {
    if (text.find(from) == text.npos) throw std::logic_error(fmt::format("the kernels no longer contain '{}'", from));
    return replaced(text, from, to);
}

/// An emitted header undefines its macros at its end, so they must not be the library's own. Only those that the user
/// defines keep their names.
std::string with_own_macros(std::string_view text) {
    return replaced(replaced(text, "NETBAKE_", "BAKED_"), "BAKED_NO_", "NETBAKE_NO_");
}

/// A header that has only macros, without its opening comment, its blank lines and its notes to the formatter.
std::string macros_of(std::string_view header) {
    const std::string_view text = text_of(header);
    const std::string macros = replaced(with_own_macros(text.substr(text.find("\n// ") + 1)), "\n\n", "\n");
    return replaced(replaced(macros, "// clang-format off\n", ""), "// clang-format on\n", "");
}

/// Takes out each formula's member `slope`, from the line that makes it a template.
std::string without_slopes(std::string text) {
    constexpr std::string_view slope = " V slope(";
    constexpr std::string_view member_end = "\n    }";
    for (std::size_t at = text.find(slope); at != text.npos; at = text.find(slope)) {
        const std::size_t start = text.rfind("\n    template <", at);
        text.erase(start, text.find(member_end, at) + member_end.size() - start);
    }
    return text;
}

/// The name of the inlined function that a paragraph defines, if it holds nothing else. Otherwise an empty name.
std::string_view lone_function_in(std::string_view paragraph) {
    const std::vector<std::string_view> lines = lines_of(paragraph);
    const auto is_preamble = [](std::string_view line) {
        return line.starts_with("//") || line.starts_with("template");
    };
    const auto heading = std::ranges::find_if_not(lines, is_preamble);
    if (heading == lines.end() || !heading->starts_with("BAKED_INLINE ")) return {};
    if (std::ranges::find(lines, "}") != lines.end() - 1) return {};
    const std::string_view up_to_name = heading->substr(0, heading->find('('));
    return up_to_name.substr(up_to_name.rfind(' ') + 1);
}

}  // namespace

void kernel_text::add(const std::string& header) {
    if (header == target_header || !added_.insert(header).second) return;

    constexpr std::string_view opening = "inline namespace NETBAKE_TARGET {\n\n";
    constexpr std::string_view closing = "}  // namespace NETBAKE_TARGET";
    const std::string_view text = text_of(header);
    const std::size_t head_size = text.find(opening);
    const std::size_t end = text.find(closing);
    if (head_size == text.npos || end == text.npos) throw std::logic_error(fmt::format("{} has no kernels", header));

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
    declarations_ += with_own_macros(text.substr(first, end - first));
}

std::string kernel_text::prologue() const {
    return fmt::format("{}\n{}", fmt::join(standard_includes_, "\n"), macros_of(target_header));
}

std::string kernel_text::followed_by(std::string_view code) const {
    const std::string kernels = has("tangents/slope.hpp") ? declarations_ : without_slopes(declarations_);
    const std::string whole = kernels + std::string(code);
    std::string reached;
    for (const auto piece : std::views::split(std::string_view(kernels), std::string_view("\n\n"))) {
        const std::string_view paragraph(piece.begin(), piece.end());
        const std::string_view name = lone_function_in(paragraph);
        const bool is_unused = !name.empty() && whole.find(name) == whole.rfind(name);
        if (!paragraph.empty() && !is_unused) reached.append(paragraph).append("\n\n");
    }
    return reached.append(code);
}

std::string kernel_text::dispatch(bool multiplies_in_integers) const {
    // Integer products gain little from AVX-512 without VNNI, so there the AVX2 copy runs.
    const std::string_view feature = multiplies_in_integers ? R"("avx512vnni")" : R"("avx512f")";
    std::string text = edited(macros_of("dispatch.hpp"), "BAKED_AVX512_FEATURE", feature);
    // The AVX2 copy widens halves with F16C.
    if (has("half/widen.hpp")) text = edited(text, " ? (for_avx2::", " && BAKED_HAS(BAKED_F16C) ? (for_avx2::");
    return edited(text, "BAKED_COPIED_FILE", "__FILE_NAME__");
}

std::string kernel_text::epilogue() const {
    constexpr std::string_view define = "#define ";
    const std::string macros = macros_of(target_header) + declarations_ + dispatch(false);
    std::set<std::string_view> names;
    for (const std::string_view line : lines_of(macros)) {
        if (line.starts_with(define))
            names.insert(line.substr(define.size(), line.find_first_of(" (", define.size()) - define.size()));
    }
    return fmt::format("#undef {}\n", fmt::join(names, "\n#undef "));
}

}  // namespace netbake::generator
