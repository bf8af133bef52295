// Each step of a program becomes one call on a kernel, and names the kernel header that has it. The contracts that
// those calls rest on are in include/netbake/kernels/rows/pass.hpp.

#include "source/vector_code.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "layout/vector_layout.hpp"
#include "model/formulas.hpp"
#include "source/kernel_text.hpp"
#include "source/literals.hpp"
#include "text/templates.hpp"

namespace netbake::generator {
namespace {

constexpr std::size_t line_limit = 120;

std::string_view kernel_name(detail::row_kernel kernel) {
    switch (kernel) {
    case detail::row_kernel::small_layer: return "small_kernel";
    case detail::row_kernel::single_neuron: return "single_neuron_kernel";
    case detail::row_kernel::grouped: return "grouped_kernel";
    case detail::row_kernel::zero_skipping: return "zero_skipping_kernel";
    case detail::row_kernel::wide: break;
    }
    return "wide_kernel";
}

std::string instruction_sets_text(unsigned sets) {
    std::vector<std::string_view> names;
    if ((sets & kernels::on_sse2) != 0) names.emplace_back("on_sse2");
    if ((sets & kernels::on_avx2) != 0) names.emplace_back("on_avx2");
    if ((sets & kernels::on_avx512) != 0) names.emplace_back("on_avx512");
    if ((sets & kernels::on_vnni) != 0) names.emplace_back("on_vnni");
    return names.empty() ? "on_none" : fmt::to_string(fmt::join(names, " | "));
}

std::string_view number_name(const program& code) { return type_name(element_of(code.arithmetic)); }

/// Prints the steps of one pass: those that are tangents, or those that are not. In the C++ the pass is `pass`, of type
/// `Pass`, or for tangents `block`, of type `Block`.
class step_printer {
public:
    struct setting {
        bool of_tangents = false;
        bool by_columns = false;  ///< whether a pass by columns runs them too
        std::size_t indent = 0;
    };

    step_printer(const program& code, kernel_text& kernels, setting where)
        : code_(code), kernels_(kernels), where_(where) {}

    /// The buffers, the steps, and the call that gives the results to the caller.
    std::string print() && {
        for (id_ = 0; id_ < code_.steps.size(); ++id_) {
            if (current().is_tangent == where_.of_tangents)
                std::visit([&](const auto& kind) { add(kind); }, current().kind);
        }
        add_ending();
        std::string text;
        for (const std::size_t b : used_buffers_) {
            text += fmt::format("{:{}}typename {}::template buffer<{}> buffer{};\n", "", where_.indent,
                                where_.of_tangents ? "Block" : "Pass", code_.buffers[b].width, b + 1);
        }
        return text + statements_;
    }

private:
    // The steps of values.

    void add(const input_step&) {
        const std::size_t width = current().width;
        const std::string_view attribute = code_.reads_input() ? "" : "[[maybe_unused]] ";
        if (converts()) {
            need_for_each_pass("doubles");
            add_line(
                fmt::format("{}const auto {} = read_doubles<{}>(pass, x, {});", attribute, name(), width, buffer()));
        } else if (where_.by_columns) {
            add_line(
                fmt::format("{}const auto {} = read_inputs<{}>(pass, x, {});", attribute, name(), width, buffer()));
        } else {
            add_line(fmt::format("{}const row_view<{}, {}> {}{{x}};", attribute, number_name(code_), width, name()));
        }
    }

    void add(const dense_step& dense) {
        need_for_each_pass("dense");
        std::string weights = declare_layer(dense.layer);
        if (dense.shortcut_layer) {
            need("integer/faster_of");
            const std::string shortcut = declare_layer(*dense.shortcut_layer);
            const std::string chosen = fmt::format("faster_{}", weights);
            add_list(fmt::format("const auto {} = faster_of<", chosen),
                     {instruction_sets_text(dense.shortcut_targets.in_calls),
                      instruction_sets_text(dense.shortcut_targets.in_batches) + ">(pass", weights, shortcut},
                     ");");
            weights = chosen;
        }
        add_call("dense", {weights, formula_text(dense.activation).object(), operand(0), buffer()});
    }

    void add(const centre_step& centring) {
        add_each(pairing_text(pairing::subtract), {operand(0), constants(centring.offset)});
    }

    void add(const scale_step& scaling) {
        need("scaling");
        add_each("scaling{}",
                 {operand(0), constants(scaling.offset), constants(scaling.gain), constants(scaling.shift)});
    }

    void add(const apply_step& applied) { add_each(formula_text(applied.function).object(), {operand(0)}); }

    void add(const softmax_step& softmax) {
        const std::string kernel = softmax.gives_logarithm ? "log_softmax" : "softmax";
        need_for_each_pass(kernel);
        add_call(kernel, {operand(0), buffer()});
    }

    void add(const norm_step& normalising) {
        need("rows/norm");
        add_norm("normalise", normalising.norm);
    }

    void add(const pairwise_step& pair) { add_each(pairing_text(pair.kind), {operand(0), operand(1)}); }

    void add(const pick_step& pick) {
        need_for_each_pass("pick");
        add_call("pick", {code_.arrays[pick.positions].name, operand(0), buffer()});
    }

    void add(const join_step&) {
        need_for_each_pass("join");
        add_call("join", {operand(0), operand(1), buffer()});
    }

    void add(const constant_step& constant) {
        add_line(fmt::format("const auto {} = {};", name(), constants(constant.values)));
    }

    // The steps that only derivatives need.

    void add(const slope_step& slope) {
        need("tangents/slope");
        const named_formula function = formula_text(slope.function);
        const std::string parameters = function.parameters.empty() ? "" : fmt::format("{{{}}}", function.parameters);
        add_each(fmt::format("slope_of<{}>{{{}}}", function.type, parameters), {operand(0), operand(1)});
    }

    void add(const norm_factor_step& factor) {
        need("tangents/norm_factor");
        add_norm("norm_factor", factor.norm);
    }

    /// The block's own `units` stand for it.
    void add(const unit_tangent_step&) {}

    void add(const zero_tangent_step&) {
        need("tangents/zeros");
        add_call(fmt::format("zero_rows<{}>", current().width), {buffer()});
    }

    void add(const dense_tangent_step& dense) {
        need("tangents/dense");
        std::vector<std::string> arguments{declare_layer(dense.layer), operand(0), buffer()};
        if (current().operands.size() > 1) arguments.push_back(operand(1));
        add_call("dense_tangents", arguments);
    }

    void add(const row_sum_step& sum) {
        need("tangents/row_sums");
        add_call("row_sums", {number_literal(sum.factor, code_.arithmetic), operand(0), buffer()});
    }

    [[noreturn]] static void add(const auto&) {
        throw std::logic_error("the vector kernels have no steps in fixed point");
    }

    void add_ending() {
        if (where_.of_tangents) {
            add_line(fmt::format("write_tangents(block, units, {}, y, dy_dx);", name_of(*code_.output_tangent)));
        } else {
            add_line(
                fmt::format("{}(pass, {}, y);", converts() ? "write_doubles" : "write_outputs", name_of(code_.output)));
        }
    }

    // The kernels' arguments.

    /// Declares the kernels' description of a layer, and returns its name.
    std::string declare_layer(layer_id id) {
        const layer& dense = *code_.layers[id];
        const kernels::packing order = vector_layout::packing_of(dense, code_.arithmetic);
        const std::size_t terms = vector_layout::terms_of(dense);
        const std::string_view kernel = kernel_name(vector_layout::kernel_of(code_, current(), dense));
        need("layer");
        need("in_memory");
        need(fmt::format("rows/{}", kernel));

        const std::string group = order.group == 1 ? "" : fmt::format(", {}", order.group);
        std::string type =
            fmt::format("dense_layer<{}, {}, {}, {}{}>", kernel, terms == 1 ? number_name(code_) : "std::uint32_t",
                        order.inputs, order.neurons, group);
        std::vector<std::string> arrays;
        for (const std::string& array : vector_layout::array_names(dense))
            arrays.push_back(fmt::format("in_memory<64>({})", array));
        if (terms > 1) {
            need("integer/layer");
            if (where_.by_columns) need("integer/columns");
            if (where_.of_tangents) need("integer/tangents");
            type = fmt::format("quantised_layer<{}, {}, {}{}>", type, dense.inputs, terms,
                               where_.of_tangents ? ", true" : "");
            // The first two arrays belong to the layer of words.
            arrays[0].insert(0, "{");
            arrays[1] += "}";
        }
        std::string layer_name = where_.of_tangents ? dense.name + "_for_tangents" : dense.name;
        if (const auto* const halves = std::get_if<half_encoding>(&dense.encoding)) {
            need(where_.by_columns ? "half/columns" : "half/layer");
            if (kernel == kernel_name(detail::row_kernel::zero_skipping)) need("half/zero_skipping");
            // A build must not even name the other array, since Clang keeps whatever goes through `in_memory`.
            statements_ += "#if BAKED_READS_HALVES\n";
            add_list(fmt::format("const half_layer<{}, {}, {}> {}{{", kernel, dense.inputs, dense.neurons, layer_name),
                     {fmt::format("{{{}}}", arrays[0]), arrays[1], number_literal(halves->unit, precision::f32)}, "};");
            statements_ += "#else\n";
            arrays[0] = fmt::format("in_memory<64>({})", vector_layout::floats_name(dense));
            add_list(fmt::format("const {} {}{{", type, layer_name), arrays, "};");
            statements_ += "#endif\n";
        } else {
            add_list(fmt::format("const {} {}{{", type, layer_name), arrays, "};");
        }
        return layer_name;
    }

    struct named_formula {
        std::string type;
        std::string parameters;

        std::string object() const { return fmt::format("{}{{{}}}", type, parameters); }
    };

    named_formula formula_text(const formula& function) {
        named_formula text = std::visit([&](const auto& op) { return describe(op, function); }, function.function);
        need("functions/" + text.type);
        return text;
    }

    std::string formula_name(const function_facts& facts, const formula& chosen) const {
        if (chosen.is_rough) return std::string(facts.rough_formula);
        if (chosen.is_hidden) return std::string(facts.hidden_formula);
        return std::string(code_.arithmetic == precision::f32 ? facts.float_formula : facts.double_formula);
    }

    named_formula describe(const activation_op& op, const formula& chosen) const {
        return {formula_name(facts_of(op.function), chosen), op.alpha ? number_literal(*op.alpha, precision::f64) : ""};
    }

    named_formula describe(const function_op& op, const formula& chosen) const {
        const auto limits_of = [](auto formula) -> std::string {
            if constexpr (requires { formula.low; }) {
                return number_literal(formula.low, precision::f64) + ", " +
                       number_literal(formula.high, precision::f64);
            }
            return {};
        };
        const bool is_float = code_.arithmetic == precision::f32;
        return {formula_name(facts_of(op.kind), chosen),
                is_float ? with_formula<float>(op, limits_of) : with_formula<double>(op, limits_of)};
    }

    std::string pairing_text(pairing kind) {
        const std::string type(with_named_formula(kind, [](auto formula) { return formula.name; }));
        need("functions/" + type);
        return type + "{}";
    }

    /// One row that stands for every row of the pass.
    std::string constants(array_id id) {
        need("in_memory");
        return fmt::format("row_view<{}, {}, 0>{{in_memory({})}}", number_name(code_), current().width,
                           code_.arrays[id].name);
    }

    std::string operand(std::size_t k) const {
        const step_id id = current().operands[k];
        const bool is_shared = where_.of_tangents && !code_.steps[id].is_tangent;
        return is_shared ? fmt::format("repeated({})", name_of(id)) : name_of(id);
    }

    std::string buffer() {
        used_buffers_.insert(*current().buffer);
        return fmt::format("buffer{}", *current().buffer + 1);
    }

    std::string name_of(step_id id) const {
        if (std::holds_alternative<unit_tangent_step>(code_.steps[id].kind)) return "units";
        return fmt::format("{}{}", code_.steps[id].is_tangent ? "tangents" : "step", id);
    }

    std::string name() const { return name_of(id_); }
    const step& current() const { return code_.steps[id_]; }
    bool converts() const { return code_.arithmetic != code_.number_type; }

    // The text.

    void need(const std::string& header) { kernels_.add(header + ".hpp"); }

    void need_for_each_pass(const std::string& header) {
        need("rows/" + header);
        if (where_.by_columns) need("columns/" + header);
    }

    void add_each(const std::string& formula, std::vector<std::string> operands) {
        need_for_each_pass("each");
        operands.insert(operands.begin(), {formula, buffer()});
        add_call("each", operands);
    }

    void add_norm(std::string_view kernel, const norm_op& norm) {
        add_call(fmt::format("{}<{}>", kernel, norm.centres),
                 {number_literal(norm.epsilon, code_.arithmetic), operand(0), buffer()});
    }

    void add_call(std::string_view kernel, std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), where_.of_tangents ? "block" : "pass");
        add_list(fmt::format("const auto {} = {}(", name(), kernel), arguments, ");");
    }

    /// A statement that ends in a list. Items that pass the line's limit go on to the next.
    void add_list(std::string line, const std::vector<std::string>& items, std::string_view closing) {
        for (std::size_t k = 0; k < items.size(); ++k) {
            const std::string item = items[k] + std::string(k + 1 < items.size() ? "," : closing);
            if (where_.indent + line.size() + 1 + item.size() > line_limit) {
                add_line(line);
                line = "    ";
            } else if (k > 0) {
                line += ' ';
            }
            line += item;
        }
        add_line(line);
    }

    void add_line(std::string_view line) { statements_ += fmt::format("{:{}}{}\n", "", where_.indent, line); }

    const program& code_;
    kernel_text& kernels_;
    setting where_;
    step_id id_ = 0;
    std::set<std::size_t> used_buffers_;
    std::string statements_;
};

/// The Network that single rows and batches share, and the calls on it.
std::string network_text(const program& code, bool has_batch, kernel_text& kernels) {
    const bool by_columns = has_batch && code.batches_by_columns;
    std::map<std::string_view, std::string> holes{
        {"number", std::string(number_name(code))},
        {"steps", step_printer(code, kernels, {.by_columns = by_columns, .indent = 8}).print()},
        {"batch_sizes", ""}};
    if (!has_batch) return fill_template("cpp/vector_network.hpp.in", holes);

    kernels.add(by_columns ? "columns/pass.hpp" : "rows/batch.hpp");
    holes["batch_sizes"] = fmt::format(
        "    static constexpr size_t inputs = {};\n"
        "    static constexpr size_t outputs = {};\n"
        "    static constexpr size_t row_bytes = {};\n",
        code.input_count(), code.output_count(), vector_layout::row_bytes(code, false));
    holes["run"] = by_columns ? "run_by_columns" : "run_by_rows";
    return fill_template("cpp/vector_network.hpp.in", holes) + fill_template("cpp/vector_batch.hpp.in", holes);
}

std::string jacobian_text(const program& code, kernel_text& kernels) {
    kernels.add("tangents/blocks.hpp");
    const std::string values = step_printer(code, kernels, {.indent = 4}).print();
    const std::string tangents = step_printer(code, kernels, {.of_tangents = true, .indent = 8}).print();
    return fill_template("cpp/vector_jacobian.hpp.in",
                         {{"number", std::string(number_name(code))},
                          {"values", values},
                          {"tangents", tangents},
                          {"inputs", fmt::to_string(code.input_count())},
                          {"value_bytes", fmt::to_string(vector_layout::row_bytes(code, false))},
                          {"tangent_bytes", fmt::to_string(vector_layout::row_bytes(code, true))}});
}

}  // namespace

vector_code print_vector_code(const compiled_model& compiled) {
    kernel_text kernels;
    kernels.add("rows/pass.hpp");
    std::string programs = network_text(compiled.predict, compiled.calls.batch, kernels);
    if (compiled.jacobian) programs += jacobian_text(*compiled.jacobian, kernels);
    const bool multiplies_in_integers = vector_layout::most_words(compiled.predict) > 0;
    return {kernels.prologue(), kernels.followed_by(programs), kernels.dispatch(multiplies_in_integers),
            kernels.epilogue()};
}

}  // namespace netbake::generator
