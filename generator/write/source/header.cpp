// Assembles a header. It has an opening comment, the interface, the model's arrays, the kernels that the program
// reaches, and last the calls.

#include "source/header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "source/interface.hpp"
#include "source/literals.hpp"
#include "source/opening_comment.hpp"
#include "source/scalar_steps.hpp"
#include "source/self_test.hpp"
#include "source/vector_code.hpp"

namespace netbake::generator {
namespace {

class header_writer {
public:
    header_writer(const model& source, const compiled_model& compiled, const header_identity& identity)
        : source_(source),
          compiled_(compiled),
          code_(compiled.predict),
          identity_(identity),
          words_(compiled, identity.name),
          arrays_(stored_arrays(code_)) {}

    std::string write() && {
        if (code_.style == code_style::vector) {
            add_vector_code();
        } else {
            add_scalar_code();
        }
        add_other_calls();
        holes_["interface"] = interface();
        holes_["arrays"] = define_arrays();
        holes_["calls"] = fmt::to_string(fmt::join(calls_, "\n\n"));
        holes_["fingerprint"] =
            fingerprint_of(holes_["interface"] + holes_["arrays"] + holes_["kernels"] + holes_["calls"]);
        holes_["name"] = identity_.name;
        holes_["description"] = opening_comment(source_, compiled_, identity_);
        return fill_template(template_name(), holes_);
    }

private:
    std::string_view template_name() const {
        if (words_.is_c()) return "c/header.h.in";
        return code_.style == code_style::vector ? "cpp/vector_header.hpp.in" : "cpp/scalar_header.hpp.in";
    }

    std::string interface() const {
        std::string text = words_.is_c() ? c_interface(source_, identity_.name, code_.number_type, code_.integers,
                                                       words_.is_tiled() ? "BAKED_UNUSED " : "")
                                         : cpp_interface(source_, code_.number_type, code_.integers);
        if (!compiled_.calls.in_range) return text;
        for (const stored_array& array : range_arrays(source_, code_.number_type)) {
            text += words_.define_array(array, words_.call_text("@public@") + array.name) + '\n';
        }
        return text;
    }

    std::string define_arrays() const {
        std::vector<std::string> definitions;
        definitions.reserve(arrays_.size());
        for (const stored_array& array : arrays_) definitions.push_back(words_.define_weights(array));
        return fmt::to_string(fmt::join(definitions, "\n"));
    }

    std::string lines_of(std::string_view name, std::string body = {}) const {
        return words_.call_text(call_section(name), {{"body", std::move(body)}});
    }

    void add_call(std::string_view name, std::string body = {}) { calls_.push_back(lines_of(name, std::move(body))); }

    /// In C++, `predict` also takes an array or a brace list.
    void add_predict(std::string body) {
        add_call("predict", std::move(body));
        if (words_.is_c()) return;
        add_call("predict_array");
        calls_.back() += '\n' + lines_of(words_.is_plain() ? "refuse_short_braces" : "predict_braces");
    }

    void add_vector_code() {
        vector_code printed = print_vector_code(compiled_);
        holes_ = {{"prologue", std::move(printed.prologue)},
                  {"kernels", std::move(printed.definitions)},
                  {"dispatch", std::move(printed.dispatch)},
                  {"epilogue", std::move(printed.epilogue)}};
        add_predict("    BAKED_ON_WIDEST(run_one(x, y));\n");
        if (compiled_.calls.batch) add_call("predict_batch", "    BAKED_ON_WIDEST(run_batch(x, y, rows));\n");
        if (compiled_.jacobian) add_call("jacobian", "    BAKED_ON_WIDEST(run_jacobian(x, y, dy_dx));\n");
    }

    void add_scalar_code() {
        kernel_set kernels(words_, code_);
        scalar_formulas formulas(kernels, words_, code_.arithmetic);
        if (code_.integers) {
            integer_bodies bodies = print_integer_steps(code_, words_, kernels);
            add_call("quantize", std::move(bodies.quantize));
            add_call("predict_int", std::move(bodies.predict_int));
            add_call("dequantize", std::move(bodies.dequantize));
            add_predict(lines_of("predict_by_integers") + '\n');
        } else {
            add_predict(print_float_steps(code_, words_, kernels, formulas));
        }
        if (compiled_.calls.batch) add_call("predict_batch", lines_of("batch_by_calls") + '\n');
        if (compiled_.jacobian) add_call("jacobian", print_float_steps(*compiled_.jacobian, words_, kernels, formulas));

        holes_ = {{"includes", kernels.includes()}, {"kernels", kernels.definitions()}, {"epilogue", ""}};
        if (!words_.is_tiled()) return;
        holes_["includes"] += fmt::format("\n{}\n", kernels.text_of("flash"));
        if (words_.is_c()) holes_["includes"] += fmt::format("\n{}\n", kernels.text_of("one_copy"));
        holes_["epilogue"] = fmt::format("\n{}\n", kernels.text_of("undefine"));
    }

    void add_other_calls() {
        if (compiled_.calls.in_range) add_call("in_range");
        if (source_.is_classifier()) add_call("likeliest");
        if (!compiled_.calls.self_test) return;
        printed_self_test printed = print_self_test(compiled_, arrays_, words_);
        holes_["kernels"] +=
            (code_.style == code_style::vector ? printed.among_kernels + "\n" : "\n\n" + printed.among_kernels);
        calls_.push_back(std::move(printed.call));
    }

    const model& source_;
    const compiled_model& compiled_;
    const program& code_;
    const header_identity& identity_;
    dialect words_;
    std::vector<stored_array> arrays_;
    hole_values holes_;
    std::vector<std::string> calls_;
};

}  // namespace

std::string write_header(const model& source, const compiled_model& compiled, const header_identity& identity) {
    return header_writer(source, compiled, identity).write();
}

}  // namespace netbake::generator
