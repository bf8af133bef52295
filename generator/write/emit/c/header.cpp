#include "emit/c/header.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "emit/c/formulas.hpp"
#include "emit/c/steps.hpp"
#include "emit/description.hpp"
#include "emit/integer_source.hpp"
#include "emit/kernel_text.hpp"
#include "emit/preparation.hpp"
#include "emit/source_text.hpp"
#include "text/templates.hpp"

namespace netbake::generator {
namespace {

/// A column called `count` would clash with NAME_input_count.
bool is_taken(std::string_view word) { return word == "count" || word == "names" || word == "low" || word == "high"; }

/// Users own other names with the model's prefix, so the private ones get a longer one.
std::string with_own_names(std::string_view text, const std::string& name) {
    constexpr std::string_view prefix = "baked_";
    constexpr std::array public_names{"scalar",     "int",      "input_count", "output_count", "input_low",
                                      "input_high", "labels",   "predict",     "predict_int",  "quantize",
                                      "dequantize", "jacobian", "in_range",    "likeliest",    "self_test"};
    std::string result;
    for (std::size_t at = 0; (at = text.find(prefix)) != text.npos;) {
        result += text.substr(0, at);
        text.remove_prefix(at + prefix.size());
        const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_word_character));
        result += name + (std::ranges::count(public_names, word) > 0 ? "_" : "_detail_");
    }
    return result.append(text);
}

std::string names_text(const model& source, const std::string& name) {
    std::string text;
    for (const auto& [array, kind, names] : name_lists(source)) {
        std::vector<std::string> positions = member_identifiers(names);
        for (std::string& each : positions)
            each = fmt::format("{}_{}_{}{}", name, kind, each, is_taken(each) ? "_" : "");
        text += fmt::format("\nBAKED_UNUSED static const char* const {}_{}[] = {};\nenum {};\n", name, array,
                            string_list(names), brace_list(positions));
    }
    return text;
}

/// The same sum as baked_checksum's.
std::uint32_t checksum_of(const c_program& code, precision number_type) {
    std::uint32_t sum = 0;
    for (const c_array& array : code.arrays) {
        for (std::size_t k = 0; k < array.values.size() && !array.holds_positions; ++k) {
            const double value = array.values[k];
            const auto wide = std::bit_cast<std::uint64_t>(value);
            const std::uint32_t bits = number_type == precision::f32
                                           ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                           : static_cast<std::uint32_t>(wide ^ wide >> 32);
            sum = sum * 31 + (bits << 1 == 0 ? 0 : bits);
        }
    }
    return sum;
}

std::string floating_body(const c_program& code, const trial& measured, precision number_type, std::size_t inputs) {
    std::string arrays, summing;
    for (const c_array& array : code.arrays) {
        if (!array.comment.empty()) arrays += fmt::format("// {}\n", array.comment);
        arrays +=
            fmt::format("static const {} {}[{}] BAKED_FLASH = {};\n\n",
                        array.holds_positions ? "uint32_t" : "baked_scalar", array.name, array.values.size(),
                        array.holds_positions ? integer_list(array.values) : number_list(array.values, number_type));
        if (!array.holds_positions)
            summing += fmt::format("    sum = baked_checksum(sum, {}, {});\n", array.name, array.values.size());
    }
    const std::string calls =
        fill_template("c_calls.h.in", {{"arrays", arrays},
                                       {"predict", code.predict},
                                       {"jacobian", code.jacobian},
                                       {"case_count", fmt::to_string(measured.case_inputs.size() / inputs)},
                                       {"case_inputs", number_list(measured.case_inputs, number_type)},
                                       {"case_outputs", number_list(measured.case_outputs, number_type)},
                                       {"case_tolerances", number_list(measured.tolerances, number_type)},
                                       {"summing", summing},
                                       {"checksum", fmt::format("{:#x}UL", checksum_of(code, number_type))}});
    const bool single = number_type == precision::f32;
    const std::string kernels =
        fill_template("c_kernels.h.in", {{"bits", single ? "32" : "64"},
                                         {"fraction_bits", single ? "23" : "52"},
                                         {"root_guess", single ? "0x5F375A86" : "0x5FE6EB50C7B537A9"},
                                         {"formulas", c_row_formulas(number_type)}});
    return needed_paragraphs(std::array<std::string_view, 2>{kernels, code.functions}, calls) + "\n\n" + calls;
}

}  // namespace

emitted_source assemble_c_header(const model& source, const std::string& name, const c_parts& parts) {
    const auto own = [&](std::string_view text) { return with_own_names(text, name); };
    const bool single = parts.number_type == precision::f32;
    const std::string ranges = ranges_text("c_in_range.h.in", source, parts.number_type);
    const std::string body =
        own(parts.body + ranges + std::string(source.is_classifier() ? embedded_text("c_classify.h.in") : ""));
    const std::string names = names_text(source, name);
    return {fill_template("c_header.h.in", {{"description", describe_model(source, name, parts.accuracy, parts.cost)},
                                            {"name", name},
                                            {"fingerprint", fingerprint_of(names + body)},
                                            {"macros", std::string(embedded_text("c_macros.h.in"))},
                                            {"scalar", single ? "float" : "double"},
                                            {"bytes", single ? "4" : "8"},
                                            {"suffix", single ? "F" : ""},
                                            {"fma", single ? "fmaf" : "fma"},
                                            {"input_count", fmt::to_string(source.network.input_count())},
                                            {"output_count", fmt::to_string(source.network.output_count())},
                                            {"names", names},
                                            {"declarations", own(parts.declarations)},
                                            {"body", body}}),
            parts.accuracy};
}

emitted_source emit_c(const model& source, const emit_options& options) {
    if (options.integers) return emit_integer_c(source, options);
    const auto [code, measured] = prepare(source, options, shortcut_set::activations);
    const c_program lowered = lower_to_c(code.network, code.number_type);
    return assemble_c_header(source, options.name,
                             {describe_accuracy(code, measured), lowered.cost, code.number_type,
                              std::string(embedded_text("c_declarations.h.in")),
                              floating_body(lowered, measured, code.number_type, source.network.input_count())});
}

}  // namespace netbake::generator
