/// The steps of an import: `parse_file` flattens the file to a list of nodes, `interpret` runs those that the wanted
/// outputs need and so builds the model's graph, and this file joins the outputs and names the columns.

#include "onnx/reader.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "model/file_format.hpp"
#include "model/output_names.hpp"
#include "model_file/json_reader.hpp"
#include "onnx/classifier.hpp"
#include "onnx/columns.hpp"
#include "onnx/interpreter.hpp"
#include "onnx/with_place.hpp"
#include "support/name_matching.hpp"
#include "support/option_names.hpp"
#include "support/read_file.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace importing {
namespace {

using name_list = std::vector<std::string>;

name_list names_of(const parsed_file& file, std::span<const value_id> values) {
    name_list names;
    for (const value_id id : values) names.push_back(checked_name(file.value_names[id]));
    return names;
}

std::optional<std::size_t> place_of(const name_list& names, std::string_view wanted) {
    const auto found = std::ranges::find(names, wanted);
    if (found == names.end()) return std::nullopt;
    return static_cast<std::size_t>(found - names.begin());
}

/// The graph's outputs that hold the wanted outputs or columns.
std::vector<value_id> branches_for(const parsed_file& file, std::span<const std::string> wanted) {
    if (file.outputs.empty()) throw error("the model has no outputs");
    if (wanted.empty()) return file.outputs;

    const name_list names = names_of(file, file.outputs);
    std::vector<value_id> branches;
    for (const std::string& name : wanted) {
        std::optional<std::size_t> place = place_of(names, name);
        if (!place) {
            // "action_1" is a column of "action". But "p_1" may be a class's, which needs the labels too.
            const std::string stem = name.substr(0, name.rfind('_'));
            place = place_of(names, stem);
            const auto could_be_of_class = [&](std::string_view prefix) {
                return place ? stem + '_' == prefix : name.starts_with(prefix);
            };
            if (could_be_of_class(probability_prefix) || could_be_of_class(score_prefix)) return file.outputs;
        }
        if (!place) throw no_such_output(name, names);
        if (std::ranges::count(branches, file.outputs[*place]) == 0) branches.push_back(file.outputs[*place]);
    }
    return branches;
}

/// Names the model's outputs, and returns the node that gives them.
node_id describe_outputs(interpretation& run, const name_list& names, model& result) {
    for (std::size_t k = 0; k < names.size(); ++k) {
        const tensor& output = run.outputs[k];
        if (output.kind == role::plain && output.type == element_type::text)
            throw error(fmt::format("the output {} is neither numbers nor a class", in_quotes(names[k])));
    }
    if (std::ranges::any_of(run.outputs, [](const tensor& x) { return x.kind != role::plain; })) {
        const classifier_output classes = as_classifier(run.builder, run.outputs, names);
        result.outputs = {classes.target};
        return classes.values;
    }

    // Outputs of different types share one row, so none may be rounded to another's type.
    std::vector<tensor> parts = run.outputs;
    for (tensor& part : parts) part.type = element_type::float64;
    const node_id joined = run.builder.node_of(run.builder.join(parts));
    for (std::size_t k = 0; k < names.size(); ++k)
        std::ranges::move(columns_of(names[k], parts[k].shape.count()), std::back_inserter(result.outputs));
    return joined;
}

/// A graph's output is its last node, which must not be its input.
graph ending_at(graph network, node_id output) {
    network.nodes.resize(output + 1);
    if (output == 0) network.append(activation_op{activation::purelin}, network.input_count());
    drop_unread_nodes(network);
    return network;
}

/// The wanted names, with each that names a whole output replaced by those of its columns.
name_list columns_for(std::span<const std::string> wanted, const name_list& names, std::span<const tensor> outputs) {
    name_list columns;
    for (const std::string& name : wanted) {
        const std::optional<std::size_t> place = place_of(names, name);
        const std::size_t width = place ? outputs[*place].shape.count() : 1;
        for (const column& each : columns_of(name, width)) columns.push_back(each.name);
    }
    return columns;
}

onnx_translation translate(const parsed_file& file, std::span<const value_id> branches,
                           std::span<const std::string> wanted) {
    const name_list names = names_of(file, branches);
    interpretation run = interpret(file, branches);

    model result{graph{}};
    const node_id output = describe_outputs(run, names, result);
    result.network = ending_at(std::move(run.builder.network), output);
    result.default_precision = run.builder.number_type;
    result.inputs = input_columns(run.inputs);
    result.input_names_are_optional = !result.inputs.empty();

    if (wanted.empty() || std::ranges::equal(wanted, names)) return {std::move(result)};
    if (result.is_classifier()) return {std::move(result), {wanted.begin(), wanted.end()}};
    return {std::move(result), columns_for(wanted, names, run.outputs)};
}

/// A file that netbake wrote has its columns, labels and ranges in its metadata.
onnx_translation translate_own_file(const parsed_file& file, std::span<const std::string> wanted) {
    model translated = translate(file, branches_for(file, {}), {}).translated;
    model result{.network = std::move(translated.network), .default_precision = translated.default_precision};
    const std::string place = "the metadata " + in_quotes(columns_metadata_key);
    parse_json_columns(file.metadata.at(columns_metadata_key), place, result);
    return {std::move(result), {wanted.begin(), wanted.end()}};
}

onnx_translation translate_file(const parsed_file& file, std::span<const std::string> wanted) {
    if (file.metadata.contains(columns_metadata_key)) return translate_own_file(file, wanted);
    const std::vector<value_id> branches = branches_for(file, wanted);
    try {
        return translate(file, branches, wanted);
    } catch (const error& failure) {
        if (!wanted.empty() || branches.size() == 1) throw;
        // The fault may lie in a branch that the user can do without.
        const std::string earlier_hint = failure.hint().empty() ? "" : failure.hint() + ". ";
        throw error(failure.what(), fmt::format("{}{} keeps only the branches that you need, of {}", earlier_hint,
                                                option_text("outputs"), listed(names_of(file, branches))));
    }
}

}  // namespace
}  // namespace importing

onnx_translation parse_onnx_model(std::string_view bytes, const std::filesystem::path& file,
                                  std::span<const std::string> outputs) {
    const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
    return importing::with_place(
        [&] { return file.string(); },
        [&] { return importing::translate_file(importing::parse_file(bytes, folder), outputs); });
}

onnx_translation read_onnx_model(const std::filesystem::path& file, std::span<const std::string> outputs) {
    return parse_onnx_model(read_file(file, importing::max_file_bytes), file, outputs);
}

}  // namespace netbake::generator
