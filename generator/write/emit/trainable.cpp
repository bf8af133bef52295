#include <fmt/format.h>

#include "emit/cpp_interface.hpp"
#include "emit/description.hpp"
#include "emit/program.hpp"
#include "emit/source_text.hpp"
#include "model/layer_stack.hpp"
#include "model/rows.hpp"
#include "text/templates.hpp"

namespace netbake::generator {
namespace {

/// The offset is rounded first, and the shift takes up the difference, so that an input far from zero keeps its digits.
std::string scaling_text(affine_op map, precision number_type) {
    for (std::size_t i = 0; i < map.offset.size() && number_type == precision::f32; ++i) {
        const double rounded = rounded_to_float(map.offset[i]);
        map.shift[i] += (rounded - std::exchange(map.offset[i], rounded)) * map.gain[i];
    }
    return fmt::format("{{\n    {},\n    {},\n    {},\n}}", number_list(map.offset, number_type, 4),
                       number_list(map.gain, number_type, 4), number_list(map.shift, number_type, 4));
}

}  // namespace

emitted_source emit_trainable(const model& source, const emit_options& options) {
    const precision number_type = options.number_type.value_or(source.default_precision);
    const layer_stack stack = to_layer_stack(source.network);
    check_fits(source.network, number_type);
    const affine_op to_network = stack.input_scaling.value_or(affine_op::uniform(source.network.input_count(), 1, 0));
    const affine_op to_user = stack.output_scaling.value_or(affine_op::uniform(source.network.output_count(), 1, 0));

    std::vector<std::string> literals;
    literals.reserve(stack.parameters.size());
    for (const double value : stack.parameters) literals.push_back(number_literal(value, number_type));
    std::map<std::string_view, std::string> holes{{"layers", typed_layers(stack.layers, "netbake::")},
                                                  {"parameters", brace_list(literals)},
                                                  {"scale_inputs", scaling_text(to_network, number_type)},
                                                  {"scale_targets", scaling_text(inverse(to_user), number_type)},
                                                  {"unscale_outputs", scaling_text(to_user, number_type)}};
    std::string contents;
    for (const auto& [hole, text] : holes) contents += text;
    holes.merge(cpp_interface(source, options.name, number_type, contents));

    const std::vector<std::string> accuracy{"it is the model itself, for netbake's library and C++20"};
    footprint cost{.weight_bytes = stack.parameters.size() * bytes_of(number_type)};
    for (const layer_shape& layer : stack.layers)
        cost.multiply_adds += layer.weight_count(), cost.working_bytes += 2 * layer.neurons * bytes_of(number_type);
    holes["description"] =
        replaced(describe_model(source, options.name, accuracy, cost), "no library, heap", "no heap");
    return {fill_template("trainable.hpp.in", holes), accuracy};
}

}  // namespace netbake::generator
