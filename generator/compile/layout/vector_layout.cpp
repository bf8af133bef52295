// The order of the weights, the kernels and the buffers. vector_stack.cpp adds up the stack that they take.

#include "layout/vector_layout.hpp"

#include <algorithm>
#include <cstdint>
#include <netbake/kernels/integer/levels.hpp>
#include <utility>

#include "layout/buffers.hpp"
#include "quantise/halves.hpp"

namespace netbake::generator::vector_layout {
namespace {

std::vector<double> packed(kernels::packing order, const std::vector<double>& rows) {
    std::vector<double> weights(order.weight_count());
    detail::pack(order, rows.data(), weights.data());
    return weights;
}

/// Pads the values with zeros, so that the kernels can read them in whole vectors.
stored_array vector_array(std::string name, element_type type, std::vector<double> values, std::string comment = {}) {
    values.resize(kernels::padded_width(values.size(), bytes_of(type)));
    return {std::move(name), type, std::move(values), std::move(comment), true};
}

/// Tells a reader of the header where to find a weight.
std::string describe_order(kernels::packing order) {
    if (order.neurons == 1) return {};
    std::string text = " The weights are in lines of " + std::to_string(order.step(0));
    text += order.group == 1 ? ", one for each input." : ", one for every " + std::to_string(order.group) + " inputs.";
    if (order.line_width() <= order.panel_width()) return text;
    return text + " Each " + std::to_string(order.panel_width() / order.group) + " neurons have their own.";
}

std::vector<stored_array> float_arrays(const layer& dense, const float_encoding& numbers, precision arithmetic) {
    const kernels::packing order = packing_of(dense, arithmetic);
    const element_type type = element_of(arithmetic);
    const std::vector<std::string> names = array_names(dense);
    return {vector_array(names[0], type, packed(order, numbers.weights), dense.comment + describe_order(order)),
            vector_array(names[1], type, numbers.bias)};
}

/// Halves lie in the order of floats.
std::vector<stored_array> half_arrays(const layer& dense, const half_encoding& numbers) {
    std::vector<stored_array> arrays = float_arrays(dense, numbers.values, precision::f32);
    stored_array floats = arrays.front();
    floats.name = floats_name(dense);
    floats.comment = "The same weights, for a build that cannot widen halves quickly. Any other leaves them out.";
    floats.readers = read_by::builds_without_halves;

    stored_array& halves = arrays.front();
    halves.type = element_type::u16;
    halves.comment += " They are the bits of IEEE halves.";
    halves.readers = read_by::builds_with_halves;
    for (double& weight : halves.values) weight = bits_of_half(weight / numbers.unit);
    arrays.push_back(std::move(floats));
    return arrays;
}

std::vector<stored_array> integer_arrays(const layer& dense, const dynamic_encoding& numbers) {
    const kernels::packing order = packing_of(dense, precision::f32);
    const std::size_t terms = terms_of(dense);
    const std::uint32_t weight_mask = (std::uint32_t{1} << numbers.bits) - 1;
    // Unsigned inputs have this added to each. The first sums take it back.
    const std::uint32_t input_offset = kernels::level_reach(terms);

    std::vector<double> words(dense.neurons * order.inputs);
    std::vector<double> first_sums;
    for (std::size_t n = 0; n < dense.neurons; ++n) {
        std::uint32_t total = 0;
        for (std::size_t i = 0; i < dense.inputs; ++i) {
            const auto weight = static_cast<std::uint32_t>(std::int32_t{numbers.weights[n * dense.inputs + i]});
            const std::size_t shift = i % terms * static_cast<std::size_t>(numbers.bits);
            words[n * order.inputs + i / terms] += (weight & weight_mask) << shift;
            total += weight;
        }
        first_sums.push_back(0U - input_offset * total);
    }
    std::vector<double> origins = numbers.input_shift;
    origins.resize(kernels::padded_width(dense.inputs, sizeof(float)));
    for (double& origin : origins) origin += kernels::level_origin(terms);
    const std::vector<std::string> names = array_names(dense);
    return {vector_array(names[0], element_type::u32, packed(order, words), dense.comment),
            vector_array(names[1], element_type::u32, std::move(first_sums)),
            vector_array(names[2], element_type::f32, numbers.unit),
            vector_array(names[3], element_type::f32, numbers.bias),
            vector_array(names[4], element_type::f32, numbers.input_gain),
            vector_array(names[5], element_type::f32, std::move(origins))};
}

bool only_copies(const step& each) {
    return std::holds_alternative<pick_step>(each.kind) || std::holds_alternative<join_step>(each.kind);
}

bool yields_relu(const program& code, const step& each) {
    if (code.has_split_layers && only_copies(each)) return yields_relu(code, code.steps[each.operands.front()]);
    if (const auto* const dense = std::get_if<dense_step>(&each.kind)) return dense->activation.is(activation::relu);
    const auto* const applied = std::get_if<apply_step>(&each.kind);
    return applied != nullptr && applied->function.is(activation::relu);
}

/// Whether a step has a kernel by columns. A constant stays a row, which only a pairwise step can read there.
/// Any kind of step that is not named here is taken to have one.
bool runs_by_columns(const program& code, const step& each) {
    if (std::holds_alternative<pairwise_step>(each.kind)) return true;
    const auto is_constant = [&](step_id id) { return std::holds_alternative<constant_step>(code.steps[id].kind); };
    if (std::ranges::any_of(each.operands, is_constant) || is_constant(code.output)) return false;
    // The cost model leaves copies out, which is fair only to the few that stand between a layer's blocks.
    if (only_copies(each)) return code.has_split_layers;
    if (const auto* const softmax = std::get_if<softmax_step>(&each.kind)) return !softmax->gives_logarithm;
    return std::holds_alternative<input_step>(each.kind) || std::holds_alternative<dense_step>(each.kind) ||
           std::holds_alternative<centre_step>(each.kind) || std::holds_alternative<scale_step>(each.kind) ||
           std::holds_alternative<apply_step>(each.kind) || std::holds_alternative<constant_step>(each.kind);
}

bool is_faster_by_columns(const program& code) {
    if (code.output_tangent) return false;
    std::vector<layer_shape> shapes;
    for (step_id id = 0; id < code.steps.size(); ++id) {
        const step& each = code.steps[id];
        if (!runs_by_columns(code, each)) return false;
        if (const auto* const dense = std::get_if<dense_step>(&each.kind)) {
            const layer& used = *code.layers[dense->layer];
            const auto* const function = std::get_if<activation_op>(&dense->activation.function);
            shapes.push_back(
                {used.inputs, used.neurons, function != nullptr ? function->function : activation::purelin});
        } else if (std::holds_alternative<softmax_step>(each.kind) && !shapes.empty()) {
            shapes.back().function = activation::softmax;
        }
    }
    if (code.has_split_layers) {
        // The cost model takes the values to be transposed from the first layer and the last.
        shapes.front().inputs = code.input_count();
        shapes.back().neurons = code.output_count();
    }
    return detail::plan_by_columns(shapes, bytes_of(code.arithmetic));
}

/// The kernels read constants where they lie, and make the inputs' own tangents as they go. The buffers that are left
/// keep their order, and shrink to what they still hold.
void drop_needless_buffers(program& code) {
    const std::vector<buffer> assigned = std::exchange(code.buffers, {});
    std::vector<std::optional<std::size_t>> new_place(assigned.size());
    for (step& each : code.steps) {
        if (std::holds_alternative<constant_step>(each.kind) || std::holds_alternative<unit_tangent_step>(each.kind)) {
            each.buffer.reset();
        }
        if (!each.buffer) continue;
        std::optional<std::size_t>& place = new_place[*each.buffer];
        if (!place) {
            place = code.buffers.size();
            code.buffers.push_back({0, each.type, each.is_tangent});
        }
        each.buffer = place;
        code.buffers[*place].width = std::max(code.buffers[*place].width, each.width);
    }
}

void give_buffers(program& code, bool by_columns) {
    code.batches_by_columns = by_columns;
    // A pass by rows reads the caller's own array, unless it must convert the numbers.
    assign_buffers(code, {.input = !by_columns && code.arithmetic == code.number_type});
    drop_needless_buffers(code);
}

}  // namespace

std::vector<std::string> array_names(const layer& dense) {
    const std::string& stem = dense.name;
    if (terms_of(dense) == 1) return {stem + "_weights", stem + "_bias"};
    return {stem + "_words", stem + "_first_sums", stem + "_unit", stem + "_bias", stem + "_gain", stem + "_origin"};
}

std::string floats_name(const layer& dense) { return dense.name + "_floats"; }

std::size_t terms_of(const layer& dense) {
    const auto* const integers = std::get_if<dynamic_encoding>(&dense.encoding);
    return integers == nullptr ? 1 : static_cast<std::size_t>(32 / integers->bits);
}

kernels::packing packing_of(const layer& dense, precision arithmetic) {
    const std::size_t number_bytes = bytes_of(arithmetic);
    const layer_shape stored{kernels::divide_up(dense.inputs, terms_of(dense)), dense.neurons};
    return {stored.inputs, stored.neurons, detail::plan_group(stored, number_bytes), number_bytes};
}

detail::row_kernel kernel_of(const program& code, const step& product, const layer& dense) {
    if (terms_of(dense) > 1) {
        // Only these two kernels take a product of integers.
        return packing_of(dense, code.arithmetic).group > 1 ? detail::row_kernel::grouped : detail::row_kernel::wide;
    }
    const bool follows_relu = yields_relu(code, code.steps[product.operands.front()]);
    return detail::kernel_for({dense.inputs, dense.neurons}, bytes_of(code.arithmetic), follows_relu);
}

std::vector<stored_array> arrays_of(const layer& dense, precision arithmetic) {
    if (const auto* const integers = std::get_if<dynamic_encoding>(&dense.encoding))
        return integer_arrays(dense, *integers);
    if (const auto* const halves = std::get_if<half_encoding>(&dense.encoding)) return half_arrays(dense, *halves);
    return float_arrays(dense, std::get<float_encoding>(dense.encoding), arithmetic);
}

std::size_t most_words(const program& code) {
    std::size_t words = 0;
    for (const auto& dense : code.layers) {
        if (terms_of(*dense) > 1) words = std::max(words, packing_of(*dense, code.arithmetic).inputs);
    }
    return words;
}

std::size_t row_bytes(const program& code, bool of_tangents) {
    const std::size_t number_bytes = bytes_of(code.arithmetic);
    std::size_t values = 0;
    for (const buffer& each : code.buffers) {
        if (each.is_tangent == of_tangents) values += kernels::padded_width(each.width, number_bytes);
    }
    return (values + kernels::padded_width(most_words(code), number_bytes)) * number_bytes;
}

void lay_out(program& code) {
    give_buffers(code, is_faster_by_columns(code));
    // The tallest tile has 256 bytes in each column. This many columns leave room on a stack of 128 KiB.
    constexpr std::size_t most_columns = 448;
    if (code.batches_by_columns && row_bytes(code, false) > most_columns * bytes_of(code.arithmetic))
        give_buffers(code, false);
}

}  // namespace netbake::generator::vector_layout
