#include "source/interface.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "source/identifiers.hpp"
#include "source/literals.hpp"

namespace netbake::generator {
namespace {

/// An array of the user's names, with the word for their positions and the side of the model that they belong to.
struct name_list {
    std::string_view array;  ///< "labels"
    std::string_view kind;   ///< "label"
    std::string_view side;   ///< "output"
    std::vector<std::string> names;

    std::vector<std::string> literals() const {
        std::vector<std::string> quoted(names.size());
        std::ranges::transform(names, quoted.begin(), string_literal);
        return quoted;
    }
};

std::vector<name_list> name_lists(const model& source) {
    std::vector<name_list> lists{{"input_names", "input", "input", value_names(source.inputs)}};
    if (source.is_classifier()) {
        lists.push_back({"labels", "label", "output", source.outputs.front().categories});
    } else {
        lists.push_back({"output_names", "output", "output", value_names(source.outputs)});
    }
    std::erase_if(lists, [](const name_list& each) { return each.names.empty(); });
    return lists;
}

/// In C, a column called `count` would clash with NAME_input_count.
bool is_taken_in_c(std::string_view word) {
    return word == "count" || word == "names" || word == "low" || word == "high";
}

}  // namespace

std::string cpp_interface(const model& source, precision number_type, std::optional<integer_width> integers) {
    std::string text = fmt::format("using scalar = {};\n", type_name(element_of(number_type)));
    if (integers) text += fmt::format("using integer = {};\n", type_name(element_of(*integers)));
    text += fmt::format("inline constexpr std::size_t input_count = {}, output_count = {};\n",
                        source.network.input_count(), source.network.output_count());
    for (const name_list& list : name_lists(source)) {
        const std::string array =
            fmt::format("inline constexpr std::array<const char*, {}_count> {}", list.side, list.array);
        const std::string positions = fmt::format("namespace {} {{ enum : std::size_t ", list.kind);
        text += fmt::format("{};\n{}; }}\n", brace_list(array, list.literals()),
                            brace_list(positions, member_identifiers(list.names)));
    }
    return text;
}

std::string c_interface(const model& source, const std::string& name, precision number_type,
                        std::optional<integer_width> integers, std::string_view attribute) {
    std::string text = fmt::format("typedef {} {}_scalar;\n", type_name(element_of(number_type)), name);
    if (integers) text += fmt::format("typedef {} {}_int;\n", type_name(element_of(*integers)), name);
    // An AVR's double is only a float.
    if (number_type == precision::f64)
        text += fmt::format("typedef char {}_needs_a_double_of_8_bytes[(sizeof(double) == 8U) ? 1 : -1];\n", name);
    text += fmt::format("enum {{ {0}_input_count = {1}, {0}_output_count = {2} }};\n", name,
                        source.network.input_count(), source.network.output_count());
    for (const name_list& list : name_lists(source)) {
        std::vector<std::string> positions = member_identifiers(list.names);
        for (std::string& each : positions)
            each = fmt::format("{}_{}_{}{}", name, list.kind, each, is_taken_in_c(each) ? "_" : "");
        const std::string array =
            fmt::format("{}static const char* const {}_{}[{}] = ", attribute, name, list.array, list.names.size());
        text += fmt::format("{};\n{};\n", brace_list(array, list.literals()), brace_list("enum ", positions));
    }
    return text;
}

std::vector<stored_array> range_arrays(const model& source, precision number_type) {
    const double largest = number_type == precision::f32 ? std::numeric_limits<float>::max() : HUGE_VAL;
    stored_array low{"input_low", element_of(number_type)};
    stored_array high{"input_high", element_of(number_type)};
    for (const value_range range : source.input_ranges) {
        low.values.push_back(std::clamp(range.low, -largest, largest));
        high.values.push_back(std::clamp(range.high, -largest, largest));
    }
    return {low, high};
}

}  // namespace netbake::generator
