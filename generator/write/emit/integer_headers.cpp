#include <fmt/format.h>

#include "emit/c/header.hpp"
#include "emit/cpp_interface.hpp"
#include "emit/description.hpp"
#include "emit/integer_source.hpp"
#include "text/templates.hpp"

namespace netbake::generator {

emitted_source emit_integer_c(const model& source, const emit_options& options) {
    const integer_source shared = write_integer_source(source, options, embedded_text("c_integer_calls.h.in"));
    return assemble_c_header(source, options.name,
                             {shared.accuracy, shared.cost, precision::f32,
                              fill_template("c_integer_declarations.h.in",
                                            {{"bits", fmt::to_string(format_of(*options.integers).outer_bits)}}),
                              fill_template("c_integer_calls.h.in", {{"shared", shared.text}})});
}

emitted_source emit_integer_cpp(const model& source, const emit_options& options) {
    const integer_source shared = write_integer_source(source, options, embedded_text("integer_header.hpp.in"));
    std::map<std::string_view, std::string> holes = cpp_interface(source, options.name, precision::f32, shared.text);
    holes.insert({{"description", describe_model(source, options.name, shared.accuracy, shared.cost)},
                  {"macros", std::string(embedded_text("c_macros.h.in"))},
                  {"bits", fmt::to_string(format_of(*options.integers).outer_bits)},
                  {"shared", shared.text}});
    return {fill_template("integer_header.hpp.in", holes), shared.accuracy};
}

}  // namespace netbake::generator
