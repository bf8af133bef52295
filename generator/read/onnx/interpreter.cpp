#include "onnx/interpreter.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "onnx/operators.hpp"
#include "onnx/schedule.hpp"
#include "onnx/with_place.hpp"
#include "support/text.hpp"

namespace netbake::generator::importing {
namespace {

/// A message names this many unsupported nodes, and this many kinds of them, and only counts the rest.
constexpr std::size_t most_named_nodes = 5;

operator_table all_operators() {
    operator_table all;
    for (const auto family :
         {constant_operators, reshaping_operators, layout_operators, arithmetic_operators, logic_operators,
          activation_operators, layer_operators, reduction_operators, classical_operators})
        all.merge(family());
    return all;
}

/// Null if the operator is not supported.
const operator_function* operator_for(const operator_node& node) {
    static const operator_table all = all_operators();
    const std::string name =
        node.domain.empty() ? std::string(node.type) : fmt::format("{}/{}", node.domain, node.type);
    const auto found = all.find(name);
    return found == all.end() ? nullptr : &found->second;
}

/// Comes before any node runs, so that one message tells of all that is missing.
void check_operators(const parsed_file& file, const schedule& needed) {
    std::size_t count = 0;
    std::set<std::string_view> kinds;
    std::vector<std::string> named;
    for (const operator_node* node : needed.nodes) {
        if (operator_for(*node) != nullptr) continue;
        ++count;
        // Many nodes of one kind must not crowd out another kind.
        const bool is_new_kind = kinds.insert(node->type).second;
        if (count <= most_named_nodes || (is_new_kind && kinds.size() <= most_named_nodes))
            named.push_back(file.describe(*node));
    }
    if (count == 0) return;
    const std::string hint = "netbake reads dense, feed-forward networks; docs/onnx.md lists the operators";
    if (count == 1) throw error(named.front() + ": the operator is not supported", hint);
    throw error(fmt::format("{} nodes have operators that are not supported: {}{}", count,
                            count > named.size() ? "among them " : "", fmt::join(named, ", ")),
                hint);
}

void check_opset(const operator_node& node) {
    const std::int64_t first = node.domain.empty() ? first_opset : 1;
    const std::int64_t last = node.domain.empty() ? last_opset : last_ml_opset;
    if (node.opset >= first && node.opset <= last) return;
    throw error(fmt::format("its opset is {}, but must be from {} to {}", node.opset, first, last),
                "export the model for opset 20");
}

/// An input's shape and type, with no values yet. Its batch axis is its dynamic one, or the first if the batch is
/// fixed.
tensor declared_tensor(const graph_input& input, bool has_fixed_batch) {
    if (!input.sizes) throw error("it must be a tensor with a declared shape");
    tensor x{{}, element_type_numbered(input.type)};
    if (x.type == element_type::text) throw error("it holds strings, but must hold numbers");
    for (const std::int64_t size : *input.sizes) {
        const bool is_batch = size < 1 || (has_fixed_batch && x.shape.rank() == 0);
        if (is_batch && x.shape.batch_axis)
            throw error("it has several dynamic axes", "export the model with only its batch axis dynamic");
        if (is_batch) x.shape.batch_axis = x.shape.rank();
        x.shape.sizes.push_back(is_batch ? 1 : to_size(size));
    }
    x.shape.check_limits();
    return x;
}

/// The size of the first axis, if it is the same in every input and may be that of the exporter's sample batch.
std::optional<std::size_t> sample_batch_size(const parsed_file& file) {
    std::set<std::int64_t> leading_sizes;
    for (const graph_input& input : file.inputs) {
        if (!input.sizes || input.sizes->size() < 2 || std::ranges::min(*input.sizes) < 1) return std::nullopt;
        leading_sizes.insert(input.sizes->front());
    }
    if (leading_sizes.size() != 1 || *leading_sizes.begin() == 1) return std::nullopt;
    return to_size(*leading_sizes.begin());
}

class interpreter {
public:
    interpreter(const parsed_file& file, const schedule& needed, std::optional<std::size_t> fixed_batch_size)
        : file_(file), needed_(needed), values_(file.value_names.size()), result_{graph_builder(0, fixed_batch_size)} {}

    interpretation run(std::span<const value_id> wanted) && {
        lay_out_row(declare_inputs());
        for (const operator_node* node : needed_.nodes)
            with_place([&] { return file_.describe(*node); }, [&] { run_node(*node); });
        for (const value_id id : wanted) result_.outputs.push_back(value(id));
        return std::move(result_);
    }

private:
    /// Returns the width of a row. An input that no wanted output reads keeps its place in the row, so that one table
    /// serves every choice of outputs. It is left out only if it is not a fixed number of numbers.
    std::size_t declare_inputs() {
        const bool has_fixed_batch = result_.builder.fixed_batch_size.has_value();
        std::size_t width = 0;
        for (const graph_input& input : file_.inputs) {
            try {
                values_[input.id] = with_place([&] { return "the input " + in_quotes(file_.value_names[input.id]); },
                                               [&] { return declared_tensor(input, has_fixed_batch); });
                width += values_[input.id]->shape.count();
            } catch (const error&) {
                if (needed_.is_needed[input.id]) throw;
            }
        }
        if (width == 0) throw error("the model has no inputs");
        return width;
    }

    /// Starts the model's graph, and gives each input its part of the row.
    void lay_out_row(std::size_t width) {
        graph_builder& builder = result_.builder;
        builder = graph_builder(width, builder.fixed_batch_size);
        std::size_t first = 0;
        for (const graph_input& input : file_.inputs) {
            std::optional<tensor>& x = values_[input.id];
            if (!x) continue;
            if (x->type == element_type::float64) builder.number_type = precision::f64;
            const tensor whole_row{.shape = {{width}}, .type = x->type, .node = 0};
            const std::size_t count = x->shape.count();
            x = builder.part(whole_row, first, count).with_shape(x->shape);
            result_.inputs.push_back({file_.value_names[input.id], count});
            first += count;
        }
    }

    /// A value that no node has given is a stored tensor, and is decoded when it is first needed.
    const tensor& value(value_id id) {
        if (!values_[id]) {
            values_[id] = with_place([&] { return "the tensor " + in_quotes(file_.value_names[id]); },
                                     [&] { return result_.builder.load(file_.initializers.at(id)); });
        }
        return *values_[id];
    }

    void run_node(const operator_node& node) {
        check_opset(node);
        std::vector<std::optional<tensor>> inputs(node.inputs.size());
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            if (node.inputs[k]) inputs[k] = value(*node.inputs[k]);
        }

        node_call call(result_.builder, node, std::move(inputs));
        std::vector<tensor> outputs{(*operator_for(node))(call)};
        outputs.insert(outputs.end(), call.further_outputs.begin(), call.further_outputs.end());
        call.check_all_understood();

        for (std::size_t k = 0; k < node.outputs.size(); ++k) {
            const std::optional<value_id> id = node.outputs[k];
            if (!id || !needed_.is_needed[*id]) continue;
            if (k >= outputs.size()) throw error(fmt::format("its output {} is not supported", k + 1));
            outputs[k].shape.check_limits();
            values_[*id] = std::move(outputs[k]);
        }
    }

    const parsed_file& file_;
    const schedule& needed_;
    std::vector<std::optional<tensor>> values_;  ///< by value_id
    interpretation result_;
};

}  // namespace

interpretation interpret(const parsed_file& file, std::span<const value_id> wanted) {
    const schedule needed = schedule_for(file, wanted);
    check_operators(file, needed);
    const std::optional<std::size_t> batch_size = sample_batch_size(file);
    try {
        return interpreter(file, needed, batch_size).run(wanted);
    } catch (const error&) {
        if (!batch_size) throw;
    }
    // The graph computes across the first axis, so that is part of the row after all.
    return interpreter(file, needed, std::nullopt).run(wanted);
}

}  // namespace netbake::generator::importing
