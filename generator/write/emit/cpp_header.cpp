#include <algorithm>
#include <netbake/kernels/checksum.hpp>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/cpp_interface.hpp"
#include "emit/description.hpp"
#include "emit/integer_source.hpp"
#include "emit/kernel_text.hpp"
#include "emit/preparation.hpp"
#include "emit/source_text.hpp"

#include "text/templates.hpp"

namespace netbake::generator {
namespace {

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

std::string body_text(const model& source, const program& code, const trial& measured,
                      std::map<std::string_view, std::string> holes) {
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
    holes.insert({
        {"number", std::string(code.number_name())},
        {"buffered", fmt::to_string(measure_footprint(code).working_bytes / bytes_of(code.arithmetic))},
        {"statements", statements_text(code)},
        {"run_batch", code.by_columns ? "run_by_columns" : "run_by_rows"},

        {"case_count", fmt::to_string(measured.case_inputs.size() / inputs)},
        {"case_inputs", number_list(measured.case_inputs, code.number_type)},
        {"case_outputs", number_list(measured.case_outputs, code.number_type)},
        {"case_tolerances", number_list(measured.tolerances, code.number_type)},
        {"checksum_statements", fmt::to_string(fmt::join(summing, "\n"))},
        {"checksum", fmt::format("{:#x}U", sum.value)},
    });
    return fill_template("body.hpp.in", holes);
}

/// Adds a header of kernels/functions/, after those that it includes from there.
void add_formula_header(std::string_view name, std::vector<std::string_view>& headers) {
    static std::set<std::string> names;
    const std::string& file = *names.insert(std::string(name) + ".hpp").first;
    if (name.empty() || std::ranges::count(headers, file) > 0) return;
    constexpr std::string_view directive = "#include \"";
    std::string_view rest = embedded_text(file);
    for (std::size_t at = 0; (at = rest.find(directive)) != rest.npos;) {
        rest.remove_prefix(at + directive.size());
        if (!rest.starts_with("..")) add_formula_header(rest.substr(0, rest.find('.')), headers);
    }
    headers.push_back(file);
}

void add_formula_headers(std::vector<std::string_view>& headers) {
    for (const char* name : {"traits", "reciprocal_root"}) add_formula_header(name, headers);
    const auto add = [&](const function_facts& facts) {
        for (const auto name : {facts.float_formula, facts.double_formula, facts.rough_formula})
            add_formula_header(name, headers);
    };
    for (const activation kind : all_activations) add(facts_of(kind));
    for (const function kind : all_functions) add(facts_of(kind));
}

/// The headers whose overloads this program can need, each after those that it includes.
std::vector<std::string_view> kernel_headers(const program& code) {
    const bool converts = code.arithmetic != code.number_type, narrows = code.scratch_width > 0;
    std::vector<std::string_view> headers{"vector.hpp", "bits.hpp", "compare.hpp", "shuffle.hpp"};
    add_formula_headers(headers);
    headers.insert(headers.end(), {"layers.hpp", "checksum.hpp", "row_product.hpp", "row_pass.hpp", "rows.hpp"});
    if (code.by_columns || converts) headers.insert(headers.end(), {"transpose.hpp", "columns.hpp"});
    if (narrows) headers.insert(headers.end(), {"integer_product.hpp", "narrow.hpp"});
    if (narrows && code.by_columns) headers.emplace_back("narrow_columns.hpp");
    if (converts) headers.emplace_back("mixed.hpp");
    headers.insert(headers.end(), {"dual.hpp", "applying.hpp", "branches.hpp", "norms.hpp"});
    return headers;
}

}  // namespace

emitted_source emit_cpp(const model& source, const emit_options& options) {
    if (options.integers) return emit_integer_cpp(source, options);
    const auto [code, measured] = prepare(source, options);
    const std::string constants = constants_text(code);
    std::map<std::string_view, std::string> holes =
        cpp_interface(source, options.name, code.number_type, constants + statements_text(code));
    holes["constants"] = constants;
    std::string body = body_text(source, code, measured, holes);
    body.pop_back();
    const std::vector<std::string> accuracy = describe_accuracy(code, measured);
    holes.insert({{"description", describe_model(source, options.name, accuracy, measure_footprint(code))},
                  {"kernels", kernel_text(kernel_headers(code), body)}});
    holes["body"] = std::move(body);
    return {fill_template("header.hpp.in", holes), accuracy};
}

}  // namespace netbake::generator
