#include "source/scalar_steps.hpp"

#include <fmt/format.h>

#include "source/literals.hpp"

namespace netbake::generator {

std::string declare_buffers(const program& code, const dialect& words) {
    // The Cortex-M4's kernel loads two 16-bit inputs at once.
    const std::string_view alignment = code.integers && words.is_tiled() ? "BAKED_PAIRED " : "";
    std::string lines;
    for (std::size_t b = 0; b < code.buffers.size(); ++b) {
        const buffer& each = code.buffers[b];
        lines += fmt::format("    {}{} buffer{}[{}]{};\n", alignment, type_name(each.type), b + 1, each.width,
                             words.call_text("@cleared@"));
    }
    return lines;
}

std::string place_of(const step& each, std::string_view callers_array) {
    return each.buffer ? fmt::format("buffer{}", *each.buffer + 1) : std::string(callers_array);
}

std::string stored_argument(std::string_view name, element_type type, const dialect& words, kernel_set& kernels) {
    if (!words.hides_arrays()) return words.private_name(name);
    if (words.is_plain()) {
        const std::string element(type_name(type));
        const std::string hide = kernels.use_instance("stored_plainly", "stored_" + element, {{"type", element}});
        return fmt::format("{}({})", hide, words.private_name(name));
    }
    kernels.use(words.is_c() ? "stored_in_c" : "stored_in_cpp");
    return fmt::format("BAKED_STORED({})", words.private_name(name));
}

}  // namespace netbake::generator
