// Prints the steps of an integer program: tiled as calls on a kernel for each kind of layer, and plain as loops.

#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "layout/scalar_layout.hpp"
#include "quantise/fixed_point.hpp"
#include "source/literals.hpp"
#include "source/scalar_steps.hpp"

namespace netbake::generator {
namespace {

std::string_view name_of(integer_activation activation) {
    switch (activation) {
    case integer_activation::relu: return "relu";
    case integer_activation::table: return "table";
    case integer_activation::ramp: return "ramp";
    case integer_activation::last: return "last";
    case integer_activation::linear: break;
    }
    return "linear";
}

class integer_printer {
public:
    integer_printer(const program& code, const dialect& words, kernel_set& kernels)
        : code_(code), format_(format_of(*code.integers)), words_(words), kernels_(kernels) {}

    integer_bodies print_bodies() && {
        bodies_.predict_int = declare_buffers(code_, words_);
        for (const step& each : code_.steps) {
            current_ = &each;
            std::visit([&](const auto& kind) { print(kind); }, each.kind);
        }
        return std::move(bodies_);
    }

private:
    std::string operand() const { return place_of(code_.steps[current_->operands.front()], "qx"); }
    std::string result() const { return place_of(*current_, "qy"); }
    std::string stored(std::string_view name, element_type type) {
        return stored_argument(name, type, words_, kernels_);
    }
    std::string stored(array_id id) {
        return stored_argument(code_.arrays[id].name, code_.arrays[id].type, words_, kernels_);
    }

    std::string lines_of(std::string_view section, hole_values holes) const {
        return words_.call_text(kernels_.text_of(section), std::move(holes)) + '\n';
    }

    void call(const std::string& kernel, const std::vector<std::string>& arguments) {
        bodies_.predict_int += fmt::format("    {}({});\n", kernel, fmt::join(arguments, ", "));
    }

    std::string count() const { return fmt::format("{}U", current_->width); }

    void print(const input_step&) const {}

    void print(const quantize_step& quantize) {
        kernels_.use("to_integer");
        bodies_.quantize =
            lines_of("quantize_loop", {{"centre", stored(quantize.centre)}, {"gain", stored(quantize.gain)}});
    }

    void print(const dequantize_step& dequantize) {
        bodies_.dequantize =
            lines_of("dequantize_loop", {{"centre", stored(dequantize.centre)}, {"unit", stored(dequantize.unit)}});
    }

    void print(const integer_inputs_step&) { call(kernels_.use("take_inputs"), {operand(), result(), count()}); }

    /// Plain code divides where tiled code shifts.
    void print(const integer_outputs_step& outputs) {
        const int amount = words_.is_plain() ? 1 << outputs.shift : outputs.shift;
        call(kernels_.use("give_outputs"), {fmt::to_string(amount), operand(), result(), count()});
    }

    void print(const integer_softmax_step& softmax) {
        call(kernels_.use("integer_softmax"),
             {stored(softmax.table), fmt::to_string(softmax.factor), operand(), result(), count()});
    }

    void print(const pick_step& pick) {
        call(kernels_.use("pick_integers"), {stored(pick.positions), operand(), result(), count()});
        clear_padding();
    }

    void print(const join_step&) {
        std::size_t filled = 0;
        for (const step_id id : current_->operands) {
            const step& part = code_.steps[id];
            call(kernels_.use("copy_integers"),
                 {place_of(part, "qx"), fmt::format("&{}[{}]", result(), filled), fmt::format("{}U", part.width)});
            filled += part.width;
        }
        clear_padding();
    }

    /// A tiled layer reads its inputs in whole tiles.
    void clear_padding() {
        for (std::size_t k = current_->width; k < scalar_layout::padded(current_->width, code_); ++k)
            bodies_.predict_int += fmt::format("    {}[{}] = 0;\n", result(), k);
    }

    void print(const integer_dense_step& dense) {
        if (words_.is_plain()) {
            print_loop(dense);
        } else {
            print_tiles(dense);
        }
    }

    // Plain layers.

    void print_loop(const integer_dense_step& dense) {
        const layer& weights = *code_.layers[dense.layer];
        kernels_.use("net_input");
        bodies_.predict_int +=
            lines_of("layer_loop", {{"weights", stored(weights.name + "_weights", element_of(*code_.integers))},
                                    {"factor", stored(weights.name + "_factor", element_type::i32)},
                                    {"bias", stored(weights.name + "_bias", element_type::i32)},
                                    {"inputs", fmt::to_string(weights.inputs)},
                                    {"times_inputs", times(weights.inputs)},
                                    {"neurons", fmt::to_string(weights.neurons)},
                                    {"x", operand()},
                                    {"y", result()},
                                    {"activated", plain_activation(dense)}});
    }

    /// An expression in the net input `net` of neuron `n`.
    std::string plain_activation(const integer_dense_step& dense) {
        if (dense.activation == integer_activation::table) {
            const bool is_halved = scalar_layout::stores_half_of(*dense.table, code_);
            return fmt::format("{}({}, net)", kernels_.use(is_halved ? "look_up_odd" : "look_up"),
                               stored(*dense.table));
        }
        std::string value = "net";
        if (dense.activation == integer_activation::ramp) {
            value = fmt::format("{}({}, net, {}[n])", kernels_.use("ramp"), stored(*dense.table),
                                stored(code_.layers[dense.layer]->name + "_factor", element_type::i32));
        }
        const std::int64_t high = largest_of(dense.activation == integer_activation::last ? 16 : format_.inner_bits);
        const std::int64_t low = dense.activation == integer_activation::relu ? 0 : -high - 1;
        return fmt::format("{}({}, {}, {})", kernels_.use("clamp"), value, low, high);
    }

    // Tiled layers.

    void print_tiles(const integer_dense_step& dense) {
        const layer& weights = *code_.layers[dense.layer];
        std::vector<std::string> arguments{stored(weights.name, element_type::u32), operand(),
                                           fmt::format("{}U", scalar_layout::padded(weights.inputs, code_)), result(),
                                           fmt::format("{}U", scalar_layout::padded(weights.neurons, code_))};
        if (dense.table) arguments.push_back(stored(*dense.table));
        call(use_layer_kernel(dense), arguments);
    }

    /// Each activation has a copy of the loop, with the neurons of a tile written out so that their sums stay in
    /// registers.
    std::string use_layer_kernel(const integer_dense_step& dense) {
        const std::string_view kind = name_of(dense.activation);
        std::string activate = fmt::format("{}_activation", kind);
        if (dense.table) activate = dense.activation == integer_activation::ramp ? "ramp" : "look_up";
        kernels_.use(activate);

        std::vector<std::string> stores;
        for (std::size_t n = 0; n < format_.tile; ++n) {
            std::string arguments = fmt::format("{}(sums[{}], &w[{}])", words_.declared_name("net_input"), n, 2 * n);
            if (dense.table) arguments.insert(0, "table, ");
            if (dense.activation == integer_activation::ramp) arguments += fmt::format(", BAKED_READ_32(w[{}])", 2 * n);
            stores.push_back(
                fmt::format("        y[{}] = (int16_t){}({});", n, words_.declared_name(activate), arguments));
        }
        return kernels_.use_instance("layer", fmt::format("{}_layer", kind),
                                     {{"activation", std::string(kind)},
                                      {"table_parameter", dense.table ? ", const int16_t* table" : ""},
                                      {"stores", fmt::to_string(fmt::join(stores, "\n"))}});
    }

    [[noreturn]] static void print(const auto&) { throw std::logic_error("an integer program has a float step"); }

    const program& code_;
    fixed_point_format format_;
    const dialect& words_;
    kernel_set& kernels_;
    const step* current_ = nullptr;
    integer_bodies bodies_;
};

}  // namespace

integer_bodies print_integer_steps(const program& code, const dialect& words, kernel_set& kernels) {
    return integer_printer(code, words, kernels).print_bodies();
}

}  // namespace netbake::generator
