#include <algorithm>
#include <netbake/kernels/checksum.hpp>

#include <fmt/format.h>

#include "emit/description.hpp"
#include "emit/emit.hpp"
#include "emit/kernel_text.hpp"
#include "emit/preparation.hpp"
#include "emit/source_text.hpp"
#include "formats/names.hpp"
#include "support/templates.hpp"

namespace netbake::generator {
namespace {

/// An array of the names, and a namespace of their positions.
std::string name_list(std::string_view array, std::string_view positions, std::string_view count,
                      const std::vector<std::string>& names) {
    if (names.empty()) return {};
    std::vector<std::string> literals(names.size());
    std::ranges::transform(names, literals.begin(), string_literal);
    return fmt::format(
        "\ninline constexpr std::array<const char*, {}> {}{};\nnamespace {} {{\nenum : std::size_t {};\n}}\n", count,
        array, brace_list(literals), positions, brace_list(member_identifiers(names)));
}

std::string names_text(const model& source) {
    return name_list("input_names", "input", "input_count", value_names(source.inputs)) +
           (source.is_classifier() ? name_list("labels", "label", "output_count", source.outputs.front().categories)
                                   : name_list("output_names", "output", "output_count", value_names(source.outputs)));
}

std::string ranges_text(const model& source, precision number_type) {
    if (source.input_ranges.empty()) return {};
    const auto ends = [&](double value_range::* end) {
        const double most = number_type == precision::f32 ? std::numeric_limits<float>::max() : HUGE_VAL;
        std::vector<double> values(source.input_ranges.size());
        std::ranges::transform(source.input_ranges, values.begin(),
                               [&](value_range range) { return std::clamp(range.*end, -most, most); });
        return number_list(values, number_type);
    };
    return fill_template("in_range.hpp.in", {{"low", ends(&value_range::low)}, {"high", ends(&value_range::high)}});
}

std::string constants_text(const program& code) {
    std::string text;
    for (const constant& each : code.constants) {
        if (!each.comment.empty()) text += fmt::format("/// {}\n", each.comment);
        text += fmt::format("inline constexpr {} {}{{\n", each.type, each.name);
        for (const number_array& array : each.arrays) {
            text += fmt::format(
                "    // {}\n    {},\n", array.member,
                array.holds_words ? word_list(array.values, 4) : number_list(array.values, code.arithmetic, 4));
        }
        text += each.parameters.empty() ? "};\n\n" : fmt::format("    {},\n}};\n\n", each.parameters);
    }
    if (!text.empty()) text.pop_back();
    return text;
}

std::string statements_text(const program& code) {
    std::vector<std::string> lines;
    lines.reserve(code.buffer_widths.size() + code.calls.size() + 1);
    for (std::size_t b = 0; b < code.buffer_widths.size(); ++b) {
        lines.push_back(fmt::format("typename Pass::template buffer<{}> buffer{};", code.buffer_widths[b], b + 1));
    }
    for (const call& each : code.calls) {
        lines.push_back(fmt::format("const auto {} = {}(pass, {}, buffer{});", each.result, each.kernel,
                                    fmt::join(each.arguments, ", "), each.buffer + 1));
    }
    lines.push_back(fmt::format("write_outputs(pass, {}, y);", code.calls.back().result));
    return fmt::format("        {}", fmt::join(lines, "\n        "));
}

/// The 32-bit FNV-1a hash, which unlike std::hash is the same everywhere.
std::string fingerprint_of(std::string_view text) {
    std::uint32_t hash = 2166136261U;
    for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
    return fmt::format("{:08x}", hash);
}

std::string body_text(const model& source, const program& code, const trial& measured, const std::string& name,
                      const std::string& constants, const std::string& fingerprint) {
    kernels::checksum sum;
    std::vector<std::string> summing;
    for (const constant& each : code.constants) {
        for (const number_array& array : each.arrays) {
            summing.push_back(fmt::format("    sum.add({}.{});", each.name, array.member));
            for (const double value : array.values) {
                if (array.holds_words) {
                    sum.add(static_cast<std::uint32_t>(value));
                } else {
                    code.arithmetic == precision::f32 ? sum.add(static_cast<float>(value)) : sum.add(value);
                }
            }
        }
    }
    const std::size_t inputs = source.network.input_count();
    return fill_template(
        "body.hpp.in",
        {
            {"name", name},
            {"input_count", fmt::to_string(inputs)},
            {"constants", constants},
            {"number", std::string(code.number_name())},
            {"fingerprint", fingerprint},
            {"buffered", fmt::to_string(measure_footprint(code).working_bytes / bytes_of(code.arithmetic))},
            {"statements", statements_text(code)},
            {"run_batch", code.by_columns ? "run_by_columns" : "run_by_rows"},
            {"extras", source.is_classifier() ? std::string(embedded_text("classify.hpp.in")) : ""},
            {"case_count", fmt::to_string(measured.case_inputs.size() / inputs)},
            {"case_inputs", number_list(measured.case_inputs, code.number_type)},
            {"case_outputs", number_list(measured.case_outputs, code.number_type)},
            {"case_tolerances", number_list(measured.tolerances, code.number_type)},
            {"checksum_statements", fmt::to_string(fmt::join(summing, "\n"))},
            {"checksum", fmt::format("{:#x}U", sum.value)},
        });
}

/// The headers whose overloads this program can need, each after those that it includes.
std::vector<std::string_view> kernel_headers(const program& code) {
    const bool converts = code.arithmetic != code.number_type, narrows = code.scratch_width > 0;
    std::vector<std::string_view> headers{"vector.hpp",      "shuffle.hpp",  "activations.hpp",
                                          "rough.hpp",       "layers.hpp",   "checksum.hpp",
                                          "row_product.hpp", "row_pass.hpp", "rows.hpp"};
    if (code.by_columns || converts) headers.insert(headers.end(), {"transpose.hpp", "columns.hpp"});
    if (narrows) headers.insert(headers.end(), {"integer_product.hpp", "narrow.hpp"});
    if (narrows && code.by_columns) headers.emplace_back("narrow_columns.hpp");
    if (converts) headers.emplace_back("mixed.hpp");
    headers.insert(headers.end(), {"dual.hpp", "functions.hpp", "branches.hpp", "norms.hpp"});
    return headers;
}

}  // namespace

emitted_source emit_cpp(const model& source, const emit_options& options) {
    const auto [code, measured] = prepare(source, options);
    const std::string constants = constants_text(code), names = names_text(source),
                      ranges = ranges_text(source, code.number_type);
    const std::string fingerprint = fingerprint_of(
        constants + names + ranges + std::string(name_in(precision_names, code.number_type)) + statements_text(code));
    std::string body = body_text(source, code, measured, options.name, constants, fingerprint);

    std::string kernels = kernel_text(kernel_headers(code), body);
    body.pop_back();
    return {fill_template("header.hpp.in",
                          {
                              {"description", describe_model(source, code, measured, options.name)},
                              {"name", options.name},
                              {"target", target_text()},
                              {"scalar", code.number_type == precision::f32 ? "float" : "double"},
                              {"input_count", fmt::to_string(source.network.input_count())},
                              {"output_count", fmt::to_string(source.network.output_count())},
                              {"names", names},
                              {"in_range", ranges},
                              {"fingerprint", fingerprint},
                              {"kernels", std::move(kernels)},
                              {"body", std::move(body)},
                          }),
            describe_accuracy(code, measured)};
}

}  // namespace netbake::generator
