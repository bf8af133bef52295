#include "source/dialect.hpp"

#include <array>
#include <utility>

#include <fmt/format.h>

#include "quantise/fixed_point.hpp"
#include "source/literals.hpp"

namespace netbake::generator {

std::string_view call_section(std::string_view name) {
    return find_section(std::array<std::string_view, 1>{"calls.in"}, name).text;
}

dialect::dialect(language written_in, code_style style, precision number_type, std::size_t inputs, std::size_t outputs,
                 std::string model_name)
    : written_in_(written_in),
      style_(style),
      model_name_(std::move(model_name)),
      words_{{"name", model_name_},
             {"input_count", fmt::to_string(inputs)},
             {"output_count", fmt::to_string(outputs)},
             {"times_inputs", times(inputs)},
             {"times_outputs", times(outputs)}} {
    add_language_words();
    add_number_words(number_type);
}

dialect::dialect(const compiled_model& compiled, std::string model_name)
    : dialect(compiled.written_in, compiled.predict.style, compiled.predict.number_type, compiled.predict.input_count(),
              compiled.predict.output_count(), std::move(model_name)) {
    // Standard code can hide an array only through a volatile, which rules out constant evaluation. So plain code does
    // that only for a self-test.
    hides_arrays_ = !is_plain() || compiled.calls.self_test;
    if (is_plain() && hides_arrays_) {
        for (const std::string_view word : {"function", "shared"}) words_[word] = words_.at("run_time_function");
    }
    if (compiled.predict.integers) add_integer_words(*compiled.predict.integers);
}

void dialect::add_language_words() {
    // Scalar C++ is static, so that files which are built for different instruction sets never share a function. The
    // vector kernels do that with a namespace.
    const std::string linkage = style_ == code_style::vector ? "" : "static ";
    const std::string function = linkage + (is_c() ? "inline" : "constexpr");
    words_.insert({
        // How a function is declared: in general; if it is never constexpr; if several steps call one copy of it, which
        // tiled code keeps from being inlined; and if it is the loop of a tiled integer layer.
        {"function", function},
        {"run_time_function", linkage + "inline"},
        {"shared", is_plain() ? function : "BAKED_SHARED static"},
        {"loop", is_c() ? "static" : function},
        // What stands before a public name.
        {"public", is_c() ? model_name_ + "_" : ""},
        {"noexcept", is_c() ? "" : " noexcept"},
        {"no_parameters", is_c() ? "void" : ""},
        {"cleared", is_c() ? "" : "{}"},  // constant evaluation needs every variable initialised
        {"at_run_time", is_c() ? "1" : "!__builtin_is_constant_evaluated()"},
        {"as_bytes", is_c() ? "(const volatile unsigned char*){}" : "static_cast<const volatile unsigned char*>({})"},
        {"in_order", is_plain() ? "" : "    BAKED_IN_ORDER\n"},
        // Reading a stored constant, which tiled code keeps in an AVR's flash.
        {"read", is_tiled() ? "BAKED_READ({})" : "{}"},
        {"read_8", is_tiled() ? "BAKED_READ_8({})" : "{}"},
        {"read_32", is_tiled() ? "BAKED_READ_32({})" : "{}"},
    });
}

void dialect::add_number_words(precision number_type) {
    const bool is_float = number_type == precision::f32;
    const std::string real(type_name(element_of(number_type)));
    words_.insert({
        {"real", real},
        {"outputs_type", is_c() ? "const " + real + "*" : "const std::array<scalar, output_count>&"},
        {"f", is_float ? "f" : ""},
        {"fast_fma", is_float ? "__FP_FAST_FMAF" : "__FP_FAST_FMA"},
        {"bits", is_float ? "uint32_t" : "uint64_t"},
        {"signed_bits", is_float ? "int32_t" : "int64_t"},
        {"fraction_bits", is_float ? "23" : "52"},
        {"exponent_bias", is_float ? "127" : "1023"},
        // Half as much again as the exponent's bias, less a little that centres the error.
        {"root_guess", is_float ? "0x5F375A86" : "0x5FE6EB50C7B537A9"},
        // Between these, a number's reciprocal is a normal number too.
        {"least_peak", is_float ? "1e-37f" : "1e-307"},
        {"greatest_peak", is_float ? "1e37f" : "1e307"},
    });
}

void dialect::add_integer_words(integer_width width) {
    const fixed_point_format format = format_of(width);
    const auto power_of_two = [](int bits) { return fmt::to_string(std::int64_t{1} << bits); };
    words_.insert({
        {"integer", fmt::format("int{}_t", format.outer_bits)},
        {"outer_bits", fmt::to_string(format.outer_bits)},
        {"inner_bits", fmt::to_string(format.inner_bits)},
        {"domain_bits", fmt::to_string(format.domain_bits)},
        {"segment_bits", fmt::to_string(format.segment_bits)},
        {"tile", fmt::to_string(format.tile)},
        {"largest_outer", fmt::to_string(largest_of(format.outer_bits))},
        {"most_halves", fmt::format("{}.0f", 2 * largest_of(format.outer_bits))},
        {"last_position", fmt::to_string(largest_of(format.domain_bits + 1))},
        {"segment", power_of_two(format.segment_bits)},
        {"half_table", fmt::to_string(format.table_size() / 2)},
        {"in_ramp_units", format.domain_bits == 16 ? "{}" : "({} * " + power_of_two(format.domain_bits - 16) + ")"},
        {"factor_of_one", power_of_two(fixed_point_format::factor_bits)},
        {"shifted_sum", format.sum_shift == 0
                            ? "sum"
                            : fmt::format("{}(sum, {})", declared_name("divide_down"), power_of_two(format.sum_shift))},
    });
}

// Users own other names with the model's prefix, so in C the private ones have a longer one.
std::string dialect::declared_name(std::string_view name) const {
    return is_c() ? fmt::format("{}_detail_{}", model_name_, name) : std::string(name);
}

std::string dialect::private_name(std::string_view name) const {
    return is_c() ? declared_name(name) : fmt::format("detail::{}", name);
}

std::string dialect::define(const stored_array& array, std::string_view storage, std::string_view name,
                            std::string_view attributes) const {
    const std::string opening =
        fmt::format("{}{} {} {}[{}]{}{} = ", array.is_aligned ? "alignas(64) " : "", storage, type_name(array.type),
                    name, array.values.size(), attributes, is_tiled() ? " BAKED_FLASH" : "");
    const std::string comment = array.comment.empty() ? "" : fmt::format("// {}\n", array.comment);
    return comment + array_values(opening, array, !is_plain()) + ';';
}

std::string dialect::define_array(const stored_array& array, std::string_view name) const {
    return define(array, is_c() ? "static const" : "inline constexpr", name, "");
}

std::string dialect::define_weights(const stored_array& array) const {
    const std::string name = declared_name(array.name);
    if (!is_c() || is_plain()) return define_array(array, name);
    // The linker knows the array by its contents too, so that another model of the same name never stands in for it.
    const std::string contents = fingerprint_of(array_values(type_name(array.type), array, false));
    return define(array, "BAKED_WEIGHTS", name,
                  fmt::format(" BAKED_KNOWN_AS(\"netbake_{}_{}_{}\")", model_name_, array.name, contents));
}

std::string dialect::kernel_text(std::string_view text, hole_values more) const {
    more.emplace("$", declared_name(""));
    more.insert(words_.begin(), words_.end());
    return fill_text(text, more);
}

std::string dialect::call_text(std::string_view text, hole_values more) const {
    more.emplace("$", private_name(""));
    return kernel_text(text, std::move(more));
}

}  // namespace netbake::generator
