#include "code.hpp"

#include <optional>
#include <utility>

#include <fmt/format.h>

#include "model/names.hpp"
#include "program/interpreter.hpp"
#include "support/error.hpp"

namespace netbake::generator {
namespace {

struct code_form {
    std::string name;
    compile_options options;
};

/// Integer code is the same in both languages, so it is listed once.
std::vector<code_form> forms_asked_for(const save_options& asked) {
    const bool wants_all = !asked.number_type && !asked.integers;
    std::vector<code_form> forms;
    for (const auto& [name, number_type] : precision_names) {
        if (!wants_all && asked.number_type != number_type) continue;
        forms.push_back({fmt::format("C++ {}", name), {.written_in = language::cpp, .number_type = number_type}});
        forms.push_back({fmt::format("C {}", name), {.written_in = language::c, .number_type = number_type}});
    }
    for (const auto& [name, width] : integer_names) {
        if (!wants_all && asked.integers != width) continue;
        forms.push_back({std::string(name), {.written_in = language::cpp, .integers = width}});
    }
    return forms;
}

code_size size_of(const model& source, const code_form& form) {
    const footprint cost = footprint_of(source, form.options);
    code_size size{.form = form.name,
                   .multiply_adds = cost.multiply_adds,
                   .weight_bytes = cost.weight_bytes,
                   .buffer_bytes = cost.buffer_bytes,
                   .predict_stack = cost.predict.most};
    if (cost.batch) size.batch_stack = cost.batch->most;
    if (cost.jacobian) size.jacobian_stack = cost.jacobian->most;
    return size;
}

}  // namespace

compile_options compile_options_for(language written_in, const save_options& options) {
    return {.written_in = written_in,
            .plain = options.plain,
            .number_type = options.number_type,
            .integers = options.integers,
            .tolerance = options.tolerance,
            .calls = options.calls,
            .data = options.typical_inputs};
}

row_function as_function(const model& source) {
    return [&source](std::span<const double> inputs) { return evaluate(source.network, inputs); };
}

row_function as_function(program code) {
    return [code = std::move(code)](std::span<const double> inputs) { return run(code, inputs); };
}

row_function as_its_header(const model& source, const save_options& options) {
    return as_function(compile_program(source, compile_options_for(language::cpp, options)));
}

std::string name_of_approximation(const save_options& options) {
    // A typed network is computed by the library, not by a program.
    if (options.trainable) return {};
    if (options.integers) return fmt::format("the {} code", name_in(integer_names, *options.integers));
    if (options.tolerance) return fmt::format("the code for a tolerance of {}", *options.tolerance);
    if (options.number_type == precision::f32) return "the f32 code";
    return {};
}

std::vector<code_size> sizes_of_code(const model& source, const save_options& options) {
    std::vector<code_size> sizes;
    for (const code_form& form : forms_asked_for(options)) {
        try {
            sizes.push_back(size_of(source, form));
        } catch (const error&) {
            // A form that the model cannot take is left out, unless it is the one that was asked about.
            if (options.number_type || options.integers) throw;
        }
    }
    return sizes;
}

}  // namespace netbake::generator
