// Prints the steps of a floating-point program as calls on the scalar kernels.

#include <cmath>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "layout/scalar_layout.hpp"
#include "source/literals.hpp"
#include "source/scalar_steps.hpp"

namespace netbake::generator {
namespace {

std::string offset_into(const std::string& array, std::size_t offset) {
    return offset == 0 ? array : fmt::format("&{}[{}]", array, offset);
}

/// The holes of the kernel for tiles of this size. It names each sum, so that compilers keep them all in registers.
hole_values tile_holes(std::size_t size, precision number_type, const kernel_set& kernels) {
    // In a line, {0} is a neuron's place in the tile, and {1} the Arm register for its weight.
    constexpr std::size_t first_register = 16;
    const auto for_each_sum = [size](std::string_view line, std::string_view between = "\n") {
        std::vector<std::string> lines(size);
        for (std::size_t n = 0; n < size; ++n) lines[n] = fmt::format(fmt::runtime(line), n, first_register + n);
        return fmt::to_string(fmt::join(lines, between));
    };
    std::string products =
        fmt::format("{}\n            w += {};",
                    for_each_sum("            sum{0} = BAKED_FMA(BAKED_READ(w[{0}]), value, sum{0});"), size);
    if (number_type == precision::f32) {
        const std::string last_register = size == 1 ? "" : fmt::format("-s{}", first_register + size - 1);
        products =
            fill_text(kernels.text_of("products_on_arm"),
                      {{"loaded", fmt::format("s{}{}", first_register, last_register)},
                       {"instructions", for_each_sum(R"(                    "vfma.f32 %{0}, s{1}, %[value]\n")")},
                       {"sums", for_each_sum(R"("+t"(sum{0}))", ", ")},
                       {"registers", for_each_sum(R"("s{1}")", ", ")},
                       {"otherwise", products}});
    }
    const std::string real(type_name(element_of(number_type)));
    return {{"size", fmt::to_string(size)},
            {"biases", for_each_sum("        " + real + " sum{0} = BAKED_READ(w[{0}]);")},
            {"products", products},
            {"stores", for_each_sum("        y[{0}] = sum{0};")}};
}

class float_printer {
public:
    float_printer(const program& code, const dialect& words, kernel_set& kernels, scalar_formulas& formulas)
        : code_(code), words_(words), kernels_(kernels), formulas_(formulas) {}

    std::string print_body() && {
        if (!words_.is_plain()) kernels_.use("attributes");
        text_ = declare_buffers(code_, words_);
        if (!code_.reads_input()) add_line("(void)x;");
        print_steps(false);
        if (code_.output_tangent) print_tangents();
        return std::move(text_);
    }

private:
    void print_steps(bool tangents) {
        for (const step& each : code_.steps) {
            if (each.is_tangent != tangents) continue;
            current_ = &each;
            std::visit([&](const auto& kind) { print(kind); }, each.kind);
        }
    }

    void print_tangents() {
        const std::string outputs = place(code_.output);
        add_line(fmt::format("for (size_t i = 0U; i < {}U; ++i) {{", code_.input_count()));
        indent_ = 8;
        print_steps(true);
        add_line(fmt::format("{}({}, {}, {}U, &dy_dx[i], {}U);", kernels_.use("store_derivatives"), outputs,
                             place(*code_.output_tangent), code_.output_count(), code_.input_count()));
        indent_ = 4;
        add_line("}");
        add_line(fmt::format("{}({}, y, {}U);", kernels_.use("copy"), outputs, code_.output_count()));
    }

    void add_line(std::string_view line) { text_ += fmt::format("{:{}}{}\n", "", indent_, line); }

    std::string place(step_id id) const { return place_of(code_.steps[id], id == 0 ? "x" : "y"); }
    std::string operand(std::size_t k = 0) const { return place(current_->operands[k]); }
    std::size_t operand_width() const { return code_.steps[current_->operands.front()].width; }
    std::string result() const { return place_of(*current_, "y"); }
    std::string stored(std::string_view name) {
        return stored_argument(name, element_of(code_.arithmetic), words_, kernels_);
    }
    std::string stored(array_id id) {
        return stored_argument(code_.arrays[id].name, code_.arrays[id].type, words_, kernels_);
    }
    std::string literal(double value) const { return number_literal(value, code_.arithmetic); }

    /// A kernel's last two arguments are the step's result and its width.
    std::string call_text(const std::string& kernel, const std::vector<std::string>& arguments) const {
        return fmt::format("{}({}, {}, {}U)", kernel, fmt::join(arguments, ", "), result(), current_->width);
    }
    void call(const std::string& kernel, const std::vector<std::string>& arguments) {
        add_line(call_text(kernel, arguments) + ";");
    }

    void print(const input_step&) const {}

    void print(const dense_step& dense) {
        const layer& weights = *code_.layers[dense.layer];
        const std::string inputs = fmt::format("{}U", weights.inputs);
        if (words_.is_plain()) {
            call(kernels_.use("dense"),
                 {stored(weights.name + "_weights"), stored(weights.name + "_bias"), operand(), inputs});
        } else {
            for (const auto [size, count, first] : scalar_layout::tiles_for(weights.neurons)) {
                const std::string kernel = kernels_.use_instance("weigh", fmt::format("weigh_{}", size),
                                                                 tile_holes(size, code_.arithmetic, kernels_));
                add_line(fmt::format("{}({}, {}U, {}, {}, {});", kernel, tiles_from(weights, first), count, operand(),
                                     inputs, offset_into(result(), first)));
            }
        }
        if (!dense.activation.is(activation::purelin)) call(formulas_.values(dense.activation), {result()});
    }

    void print(const dense_tangent_step& product) {
        const layer& weights = *code_.layers[product.layer];
        const std::string inputs = fmt::format("{}U", weights.inputs);
        if (words_.is_plain()) {
            call(kernels_.use("dense_tangent"), {stored(weights.name + "_weights"), operand(), inputs});
        } else {
            for (const auto [size, count, first] : scalar_layout::tiles_for(weights.neurons)) {
                add_line(fmt::format("{}({}, {}U, {}U, {}, {}, {});", kernels_.use("weigh_tangent"),
                                     tiles_from(weights, first), size, count, operand(), inputs,
                                     offset_into(result(), first)));
            }
        }
        if (current_->operands.size() == 2) call(formulas_.pairs(pairing::multiply), {result(), operand(1)});
    }

    std::string tiles_from(const layer& weights, std::size_t first_neuron) {
        return offset_into(stored(weights.name), first_neuron * (weights.inputs + 1));
    }

    void print(const centre_step& centring) { call(kernels_.use("centre"), {stored(centring.offset), operand()}); }

    void print(const scale_step& scaling) {
        call(kernels_.use("scale"), {stored(scaling.offset), stored(scaling.gain), stored(scaling.shift), operand()});
    }

    void print(const apply_step& applied) {
        const bool is_copy = applied.function.is(activation::purelin);
        call(is_copy ? kernels_.use("copy") : formulas_.values(applied.function), {operand()});
    }

    void print(const softmax_step& softmax) {
        formulas_.add_exponential();
        if (softmax.gives_logarithm) formulas_.add_logarithm();
        call(kernels_.use(softmax.gives_logarithm ? "log_softmax" : "softmax"), {operand()});
    }

    /// The kernel normalises the row, and returns its factor.
    std::string normalising_call(norm_op norm) {
        formulas_.add_reciprocal_root();
        return call_text(kernels_.use("normalise"),
                         {literal(std::sqrt(norm.epsilon)), fmt::to_string(norm.centres), operand()});
    }

    void print(const norm_step& normalising) { add_line("(void)" + normalising_call(normalising.norm) + ";"); }
    void print(const norm_factor_step& factor) { fill_with(normalising_call(factor.norm)); }
    void print(const pairwise_step& pair) { call(formulas_.pairs(pair.kind), {operand(0), operand(1)}); }
    void print(const slope_step& slope) { call(formulas_.slopes(slope.function), {operand(0), operand(1)}); }
    void print(const pick_step& pick) { call(kernels_.use("pick"), {stored(pick.positions), operand()}); }
    void print(const constant_step& constant) { call(kernels_.use("fetch"), {stored(constant.values)}); }

    void print(const join_step&) {
        const std::string copy = kernels_.use("copy");
        const std::size_t first = operand_width();
        add_line(fmt::format("{}({}, {}, {}U);", copy, operand(0), result(), first));
        add_line(
            fmt::format("{}({}, {}, {}U);", copy, operand(1), offset_into(result(), first), current_->width - first));
    }

    void fill_with(const std::string& value) { call(kernels_.use("fill"), {value}); }

    void print(const zero_tangent_step&) { fill_with(literal(0)); }

    void print(const unit_tangent_step&) {
        fill_with(literal(0));
        add_line(fmt::format("{}[i] = {};", result(), literal(1)));
    }

    void print(const row_sum_step& summing) {
        fill_with(
            fmt::format("{}({}, {}U) * {}", kernels_.use("sum"), operand(), current_->width, literal(summing.factor)));
    }

    [[noreturn]] static void print(const auto&) { throw std::logic_error("the scalar kernels lack this kind of step"); }

    const program& code_;
    const dialect& words_;
    kernel_set& kernels_;
    scalar_formulas& formulas_;
    const step* current_ = nullptr;
    std::string text_;
    std::size_t indent_ = 4;
};

}  // namespace

std::string print_float_steps(const program& code, const dialect& words, kernel_set& kernels,
                              scalar_formulas& formulas) {
    return float_printer(code, words, kernels, formulas).print_body();
}

}  // namespace netbake::generator
