// Prints a chain of layers as a typed network of the library. It is the model itself, so no program is made of it.

#include <fmt/format.h>

#include "model/layer_stack.hpp"
#include "passes/checked.hpp"
#include "source/dialect.hpp"
#include "source/header.hpp"
#include "source/interface.hpp"
#include "source/literals.hpp"
#include "source/opening_comment.hpp"

namespace netbake::generator {
namespace {

std::string values_text(std::string_view opening, std::vector<double> values, precision number_type) {
    return array_values(opening, {"", element_of(number_type), std::move(values)}, false);
}

/// The offset is rounded first, and the shift takes up the difference, so that an input far from zero keeps its digits.
std::string scaling_text(affine_op map, precision number_type) {
    for (std::size_t i = 0; i < map.offset.size() && number_type == precision::f32; ++i) {
        const double rounded = rounded_to_float(map.offset[i]);
        map.shift[i] += (rounded - map.offset[i]) * map.gain[i];
        map.offset[i] = rounded;
    }
    return fmt::format("{{\n{},\n{},\n{},\n}}", values_text("    ", map.offset, number_type),
                       values_text("    ", map.gain, number_type), values_text("    ", map.shift, number_type));
}

/// `in_range` and `likeliest`, as any other C++ header has them.
std::string other_calls(const model& source, precision number_type, const std::string& name) {
    const dialect words(language::cpp, code_style::vector, number_type, source.network.input_count(),
                        source.network.output_count(), name);
    std::string text;
    if (!source.input_ranges.empty()) {
        for (const stored_array& array : range_arrays(source, number_type))
            text += '\n' + words.define_array(array, array.name);
        text += fmt::format("\n\n{}\n", words.call_text(call_section("in_range")));
    }
    if (source.is_classifier()) text += fmt::format("\n{}\n", words.call_text(call_section("likeliest")));
    return text;
}

}  // namespace

std::string write_trainable_header(const model& source, precision number_type, const header_identity& identity) {
    refuse_logarithms(source, "a typed network");
    const layer_stack stack = to_layer_stack(source.network);
    check_fits(source.network, number_type);
    const affine_op to_network = stack.input_scaling.value_or(affine_op::uniform(source.network.input_count(), 1, 0));
    const affine_op to_user = stack.output_scaling.value_or(affine_op::uniform(source.network.output_count(), 1, 0));

    hole_values holes{
        {"interface", cpp_interface(source, number_type, {})},
        {"layers", typed_layers(stack.layers, "netbake::")},
        {"trained", values_text("inline constexpr network trained{", stack.parameters, number_type) + '}'},
        {"scale_inputs", scaling_text(to_network, number_type)},
        {"scale_targets", scaling_text(inverse(to_user), number_type)},
        {"unscale_outputs", scaling_text(to_user, number_type)},
        {"other_calls", other_calls(source, number_type, identity.name)}};
    std::string contents;
    for (const auto& [hole, text] : holes) contents += text;
    holes.insert({{"name", identity.name},
                  {"fingerprint", fingerprint_of(contents)},
                  {"description", trainable_opening_comment(source, number_type, identity)}});
    return fill_template("cpp/trainable.hpp.in", holes);
}

}  // namespace netbake::generator
