#include "onnx/interpreter.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "onnx/operators.hpp"
#include "support/text.hpp"

namespace netbake::generator::importing {
namespace {

constexpr std::size_t most_named_nodes = 5;

/// Opens the message of a failure with the place that `describe` gives.
auto at_place(auto describe, auto action) {
    try {
        return action();
    } catch (const error& failure) {
        throw error(fmt::format("{}: {}", describe(), failure.what()), failure.hint());
    }
}

/// The nodes to run, each after those that it reads.
struct schedule {
    std::vector<const operator_node*> nodes;
    std::vector<bool> is_needed;  ///< for each value
};

/// For each value, the node that gives it: null for an input or a stored tensor, and unset if nothing does.
std::vector<std::optional<const operator_node*>> find_sources(const model_file& file) {
    std::vector<std::optional<const operator_node*>> sources(file.value_names.size());
    const auto define = [&](value_id id, const operator_node* source) {
        if (sources[id]) throw error(fmt::format("the value {} is defined twice", in_quotes(file.value_names[id])));
        sources[id] = source;
    };
    for (const auto& stored : file.initializers) define(stored.first, nullptr);
    for (const graph_input& input : file.inputs) define(input.id, nullptr);
    for (const operator_node& node : file.nodes) {
        for (const auto& id : node.outputs) {
            if (id) define(*id, &node);
        }
    }
    return sources;
}

schedule plan(const model_file& file, std::span<const value_id> wanted) {
    const auto sources = find_sources(file);
    schedule result{{}, std::vector<bool>(sources.size())};
    std::map<const operator_node*, bool> is_finished;
    std::vector<std::pair<const operator_node*, std::size_t>> path;  // with how many inputs of each are seen to
    const auto need = [&](value_id id) {
        if (!sources[id]) throw error(fmt::format("nothing gives the value {}", in_quotes(file.value_names[id])));
        result.is_needed[id] = true;
        const operator_node* const source = *sources[id];
        if (source == nullptr) return;
        const auto [state, is_new] = is_finished.emplace(source, false);
        if (is_new) path.emplace_back(source, 0);
        if (!is_new && !state->second) throw error(file.describe(*source) + " is part of a cycle");
    };
    for (const value_id output : wanted) {
        for (need(output); !path.empty();) {
            auto& [current, seen] = path.back();
            if (seen == current->inputs.size()) {
                is_finished[current] = true;
                result.nodes.push_back(current);
                path.pop_back();
            } else if (const auto id = current->inputs[seen++]) {
                need(*id);
            }
        }
    }
    return result;
}

operator_table::mapped_type operator_for(const operator_node& node) {
    static const operator_table all = [] {
        operator_table merged;
        for (const auto family : {constant_operators, layout_operators, arithmetic_operators, activation_operators,
                                  layer_operators, classical_operators})
            merged.merge(family());
        return merged;
    }();
    const auto found =
        all.find(node.domain.empty() ? std::string(node.type) : fmt::format("{}/{}", node.domain, node.type));
    return found == all.end() ? nullptr : found->second;
}

void check_operators(const model_file& file, const schedule& needed) {
    std::string names;
    std::size_t count = 0;
    std::set<std::string_view> types;
    for (const operator_node* node : needed.nodes) {
        if (operator_for(*node) != nullptr) continue;
        // Many nodes of one kind must not crowd out another kind.
        const bool is_new = types.insert(node->type).second && types.size() <= most_named_nodes;
        if (++count <= most_named_nodes || is_new) names += (count > 1 ? ", " : "") + file.describe(*node);
    }
    if (count == 0) return;
    throw error(count == 1 ? names + ": the operator is not supported"
                           : fmt::format("{} nodes have operators that are not supported: {}{}", count,
                                         count > most_named_nodes ? "among them " : "", names),
                "netbake reads dense, feed-forward networks; docs/onnx.md lists the operators");
}

void check_opset(const operator_node& node) {
    const std::int64_t first = node.domain.empty() ? first_opset : 1,
                       last = node.domain.empty() ? last_opset : last_ml_opset;
    if (node.opset >= first && node.opset <= last) return;
    throw error(fmt::format("its opset is {}, but must be from {} to {}", node.opset, first, last),
                "export the model for opset 20");
}

/// An input's shape and type. `fixed_rows` makes its first axis the batch.
tensor declared(const graph_input& input, std::optional<std::size_t> fixed_rows) {
    if (!input.sizes) throw error("it must be a tensor with a declared shape");
    tensor x{{}, element_numbered(input.type)};
    if (x.type == element::text) throw error("it holds strings, but must hold numbers");
    for (const std::int64_t size : *input.sizes) {
        const bool is_batch = size < 1 || (fixed_rows && x.shape.rank() == 0);
        if (is_batch && x.shape.batch_axis)
            throw error("it has several dynamic axes", "export the model with only its batch axis dynamic");
        if (is_batch) x.shape.batch_axis = x.shape.rank();
        x.shape.sizes.push_back(is_batch ? 1 : to_size(size));
    }
    x.shape.count();
    return x;
}

/// The size of the first axis, if it is the same in every input and may be that of the exporter's sample batch.
std::optional<std::size_t> sample_batch(const model_file& file) {
    std::set<std::int64_t> leading;
    for (const graph_input& input : file.inputs) {
        if (!input.sizes || input.sizes->size() < 2 || std::ranges::min(*input.sizes) < 1) return std::nullopt;
        leading.insert(input.sizes->front());
    }
    if (leading.size() != 1 || *leading.begin() == 1) return std::nullopt;
    return to_size(*leading.begin());
}

class interpreter {
public:
    interpreter(const model_file& file, const schedule& needed, std::optional<std::size_t> fixed_rows)
        : file_(file), needed_(needed), values_(file.value_names.size()), out_{builder(0, fixed_rows)} {}

    interpretation run(std::span<const value_id> wanted) && {
        read_inputs();
        for (const operator_node* node : needed_.nodes)
            at_place([&] { return file_.describe(*node); }, [&] { run(*node); });
        for (const value_id id : wanted) out_.outputs.push_back(value(id));
        return std::move(out_);
    }

private:
    /// An input that no wanted output reads keeps its place in the row, unless it has no fixed number of values.
    void read_inputs() {
        std::size_t width = 0;
        for (const graph_input& input : file_.inputs) {
            try {
                values_[input.id] = declared(input, out_.make.fixed_rows);
                width += values_[input.id]->shape.count();
            } catch (const error& failure) {
                if (!needed_.is_needed[input.id]) continue;
                throw error(fmt::format("the input {}: {}", in_quotes(file_.value_names[input.id]), failure.what()),
                            failure.hint());
            }
        }
        if (width == 0) throw error("the model has no inputs");
        out_.make = builder(width, out_.make.fixed_rows);
        for (std::size_t first = 0; const graph_input& input : file_.inputs) {
            auto& x = values_[input.id];
            if (!x) continue;
            if (x->type == element::float64) out_.number_type = precision::f64;
            x = out_.make.part({{{width}}, x->type, 0}, first, x->shape.count()).with_shape(x->shape);
            first += x->shape.count();
        }
    }

    const tensor& value(value_id id) {
        if (!values_[id]) {
            values_[id] = at_place([&] { return "the tensor " + in_quotes(file_.value_names[id]); },
                                   [&] { return out_.make.load(file_.initializers.at(id)); });
        }
        return *values_[id];
    }

    void run(const operator_node& node) {
        check_opset(node);
        std::vector<std::optional<tensor>> inputs(node.inputs.size());
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            if (node.inputs[k]) inputs[k] = value(*node.inputs[k]);
        }
        call current(out_.make, node, std::move(inputs));
        std::vector<tensor> results{operator_for(node)(current)};
        current.check_all_understood();
        results.insert(results.end(), current.further_outputs.begin(), current.further_outputs.end());
        for (std::size_t k = 0; k < node.outputs.size(); ++k) {
            if (!node.outputs[k] || !needed_.is_needed[*node.outputs[k]]) continue;
            if (k >= results.size()) throw error(fmt::format("its output {} is not supported", k + 1));
            results[k].shape.count();
            values_[*node.outputs[k]] = std::move(results[k]);
        }
    }

    const model_file& file_;
    const schedule& needed_;
    std::vector<std::optional<tensor>> values_;
    interpretation out_;
};

}  // namespace

interpretation interpret(const model_file& file, std::span<const value_id> wanted) {
    const schedule needed = plan(file, wanted);
    check_operators(file, needed);
    if (const auto rows = sample_batch(file)) {
        try {
            return interpreter(file, needed, rows).run(wanted);
        } catch (const error&) {
            return interpreter(file, needed, std::nullopt).run(wanted);  // the first axis is part of the row after all
        }
    }
    return interpreter(file, needed, std::nullopt).run(wanted);
}

}  // namespace netbake::generator::importing
