#include "onnx/reader.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "model/output_names.hpp"
#include "model_file/json_reader.hpp"
#include "onnx/interpreter.hpp"
#include "support/name_matching.hpp"
#include "support/read_file.hpp"
#include "table/cell.hpp"

namespace netbake::generator {
namespace importing {
namespace {

using name_list = std::vector<std::string>;

std::string checked_name(std::string_view name) {
    if (name.size() > max_name_bytes)
        throw error(fmt::format("the name {} is longer than the limit of {} bytes", in_quotes(name), max_name_bytes));
    if (!composed(name)) throw error("the name of an output or a class is not UTF-8");
    return std::string(name);
}

name_list names_of(const model_file& file, std::span<const value_id> values) {
    name_list names;
    for (const value_id id : values) names.push_back(checked_name(file.value_names[id]));
    return names;
}

/// "action" has the columns "action_0", "action_1" and so on.
std::vector<column> columns_of(const std::string& name, const tensor& output) {
    if (output.shape.count() == 1) return {{name}};
    std::vector<column> columns(output.shape.count());
    for (std::size_t k = 0; k < columns.size(); ++k) columns[k].name = fmt::format("{}_{}", name, k);
    return columns;
}

/// The graph's outputs that hold the wanted ones.
std::vector<value_id> branches_for(const model_file& file, std::span<const std::string> wanted) {
    if (file.outputs.empty()) throw error("the model has no outputs");
    const name_list names = names_of(file, file.outputs);
    std::vector<value_id> branches;
    for (const std::string& name : wanted) {
        auto found = std::ranges::find(names, name);
        const std::string stem = name.substr(0, name.rfind('_'));
        if (found == names.end() && stem != "p") found = std::ranges::find(names, stem);
        if (found == names.end() && (name.starts_with(probability_prefix) || name.starts_with(score_prefix)))
            return file.outputs;  // a probability
        if (found == names.end()) throw no_such_output(name, names);
        const value_id id = file.outputs[static_cast<std::size_t>(found - names.begin())];
        if (std::ranges::count(branches, id) == 0) branches.push_back(id);
    }
    return wanted.empty() ? file.outputs : branches;
}

name_list labels_of(const tensor& output) {
    name_list labels;
    std::set<std::string> seen;
    for (std::size_t k = 0; k < output.held->size(); ++k) {
        if (output.type == element::text) {
            labels.push_back(checked_name(output.held->texts[k]));
        } else if (const double number = output.held->numbers[k]; std::abs(number) < 0x1p53) {
            labels.push_back(tables::class_label(number));
        } else {
            throw error(fmt::format("the label {} is past the limit of 2^53", number));
        }
        if (!seen.insert(labels.back()).second) throw error("two classes have the label " + in_quotes(labels.back()));
    }
    return labels;
}

/// A label, scores under labels, or both; or a label beside the scores that it is chosen by. Returns the scores.
node_id describe_classifier(const interpretation& run, const name_list& names, model& result) {
    const auto first = std::ranges::find_if(run.outputs, [](const tensor& x) { return x.kind != role::plain; });
    column target{"label", labels_of(*first)};
    std::optional<node_id> scores;
    for (std::size_t k = 0; k < names.size(); ++k) {
        const tensor& output = run.outputs[k];
        const bool is_label = output.kind == role::label;
        if (!output.node || run.make.order_of(*output.node) != run.make.order_of(*first->node) ||
            (!is_label && scores && scores != output.node) ||
            (output.kind != role::plain && labels_of(output) != target.categories)) {
            throw error(fmt::format("the output {} is a class, which can be given only alone or with its scores",
                                    in_quotes(names[static_cast<std::size_t>(first - run.outputs.begin())])));
        }
        if (is_label) target.name = names[k];
        if (!is_label) scores = output.node;
    }
    result.outputs = {std::move(target)};
    return scores.value_or(*first->node);
}

/// Names the model's outputs, and returns the node that gives them.
node_id describe_outputs(interpretation& run, const name_list& names, model& result) {
    for (std::size_t k = 0; k < names.size(); ++k) {
        tensor& output = run.outputs[k];
        if (output.kind == role::comparison || (output.kind == role::plain && output.type == element::text))
            throw error(fmt::format("the output {} is neither numbers nor a class", in_quotes(names[k])));
    }
    if (std::ranges::any_of(run.outputs, [](const tensor& x) { return x.kind != role::plain; }))
        return describe_classifier(run, names, result);
    std::vector<tensor> parts = run.outputs;
    for (tensor& part : parts) part.type = element::float64;
    const node_id joined = run.make.node_of(run.make.join(parts));
    for (std::size_t k = 0; k < names.size(); ++k)
        std::ranges::move(columns_of(names[k], parts[k]), std::back_inserter(result.outputs));
    return joined;
}

graph ending_at(graph network, node_id output) {
    network.nodes.resize(output + 1);
    if (output == 0) network.append(activation_op{}, network.input_count());
    drop_unread_nodes(network);
    return network;
}

onnx_translation import_outputs(const model_file& file, std::span<const value_id> branches,
                                std::span<const std::string> wanted) {
    const name_list names = names_of(file, branches);
    interpretation run = interpret(file, branches);
    model result{graph{}};
    const node_id output = describe_outputs(run, names, result);
    result.network = ending_at(std::move(run.make.network), output);
    result.default_precision = run.number_type;
    if (wanted.empty() || std::ranges::equal(wanted, names)) return {std::move(result)};

    name_list columns;
    for (const std::string& name : wanted) {
        const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
        if (place == names.size() || result.is_classifier()) {
            columns.push_back(name);
        } else {
            for (const column& each : columns_of(name, run.outputs[place])) columns.push_back(each.name);
        }
    }
    return {std::move(result), columns};
}

/// A file that netbake wrote knows its columns.
onnx_translation import_own_file(const model_file& file, std::span<const std::string> wanted) {
    model result = import_outputs(file, branches_for(file, {}), {}).translated;
    result.outputs.clear();
    parse_json_columns(file.metadata.at(columns_metadata_key), "the metadata " + in_quotes(columns_metadata_key),
                       result);
    return {std::move(result), {wanted.begin(), wanted.end()}};
}

onnx_translation import_file(const model_file& file, std::span<const std::string> wanted) {
    if (file.metadata.contains(columns_metadata_key)) return import_own_file(file, wanted);
    const std::vector<value_id> branches = branches_for(file, wanted);
    try {
        return import_outputs(file, branches, wanted);
    } catch (const error& failure) {
        if (!wanted.empty() || branches.size() == 1) throw;
        throw error(failure.what(),
                    fmt::format("{}{}--outputs keeps only the branches that you need, of {}", failure.hint(),
                                failure.hint().empty() ? "" : ". ", listed(names_of(file, branches))));
    }
}

}  // namespace
}  // namespace importing

onnx_translation parse_onnx_model(std::string_view bytes, const std::filesystem::path& file,
                                  std::span<const std::string> outputs) {
    try {
        return importing::import_file(importing::parse_file(bytes, std::filesystem::absolute(file).parent_path()),
                                      outputs);
    } catch (const error& failure) {
        throw error(fmt::format("{}: {}", file.string(), failure.what()), failure.hint());
    }
}

onnx_translation read_onnx_model(const std::filesystem::path& file, std::span<const std::string> outputs) {
    return parse_onnx_model(read_file(file, importing::max_file_bytes), file, outputs);
}

}  // namespace netbake::generator
