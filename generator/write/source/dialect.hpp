#pragma once

/// The words that differ between C and C++, and between the styles of code. Templates have holes for them, so that one
/// text serves them all.

#include <string>
#include <string_view>

#include "compile.hpp"
#include "text/templates.hpp"

namespace netbake::generator {

/// A section of templates/calls.in.
std::string_view call_section(std::string_view name);

class dialect {
public:
    dialect(language written_in, code_style style, precision number_type, std::size_t inputs, std::size_t outputs,
            std::string model_name);

    dialect(const compiled_model& compiled, std::string model_name);

    bool is_c() const { return written_in_ == language::c; }
    bool is_plain() const { return style_ == code_style::plain; }
    bool is_tiled() const { return style_ == code_style::tiled; }

    /// Whether the code must keep its arrays from the compiler, which would copy parts that the self-test cannot see.
    bool hides_arrays() const { return hides_arrays_; }

    /// A name of the model's own, as its calls refer to it: "pump_detail_layer1" or "detail::layer1".
    std::string private_name(std::string_view name) const;

    /// The same, where it is declared, and among the kernels.
    std::string declared_name(std::string_view name) const;

    /// An array's definition, after its comment. `name` is as it is to be declared.
    std::string define_array(const stored_array& array, std::string_view name) const;

    /// The same for one of the model's own arrays, of which a program has one copy.
    std::string define_weights(const stored_array& array) const;

    /// Fills in text that stands among the kernels. `more` has the holes that are particular to it.
    std::string kernel_text(std::string_view text, hole_values more = {}) const;

    /// Likewise for text that stands among the calls.
    std::string call_text(std::string_view text, hole_values more = {}) const;

private:
    std::string define(const stored_array& array, std::string_view storage, std::string_view name,
                       std::string_view attributes) const;

    void add_language_words();
    void add_number_words(precision number_type);
    void add_integer_words(integer_width width);

    language written_in_;
    code_style style_;
    std::string model_name_;
    hole_values words_;
    bool hides_arrays_ = true;
};

}  // namespace netbake::generator
