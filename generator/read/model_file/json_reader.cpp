#include <algorithm>

#include <set>

#include <fmt/format.h>

#include "model/layer_stack.hpp"
#include "model/names.hpp"
#include "model_file/json_field.hpp"
#include "model_file/json_reader.hpp"
#include "model_file/json_syntax.hpp"

namespace netbake::generator {
namespace {

void check_format(const field& root) {
    if (!root.value.is_object() || root.value.value("format", json()) != "netbake") {
        root.fail(R"(is not a netbake model: it lacks "format": "netbake")");
    }
    const field version = root.at("version");
    if (version.value.is_number() && version.value > model_file_version) {
        version.fail(fmt::format("is {}, but this netbake reads up to version {}", version.found(), model_file_version),
                     "use a later netbake");
    }
    const bool is_known = version.value == 1 || version.value == model_file_version;
    version.expect(is_known, fmt::format("1 or {}", model_file_version));
}

/// `reason` says where the number of inputs comes from.
dense_op read_dense(const field& layer, std::size_t inputs, std::string_view reason) {
    const field weights = layer.at("weights");
    const std::size_t neurons = weights.length("rows, one for each neuron");
    dense_op op;
    for (std::size_t n = 0; n < neurons; ++n) weights.item(n, "row").append_numbers(op.weights, inputs, reason);
    if (const auto bias = layer.find("bias"))
        bias->append_numbers(op.bias, neurons, "the weights have " + counted(neurons, "row"));
    const field function = layer.at("activation");
    op.function = choose(activation_names, function.text(), function.place);
    return op;
}

layer_stack read_layers(const field& root) {
    const field layers = root.at("layers");
    const std::size_t count = layers.length("layers");
    graph chain;
    for (std::size_t i = 0; i < count; ++i) {
        const field layer{layers.value[i], fmt::format("{} layer {}", root.place, i + 1)};
        layer.allow_keys({"weights", "bias", "activation"});
        const std::size_t neurons = layer.at("weights").length("rows, one for each neuron");
        if (i == 0) chain = graph(layer.at("weights").item(0, "row").length("numbers"));
        const std::size_t inputs = chain.output_count();
        dense_op op = read_dense(layer, inputs,
                                 i == 0 ? fmt::format("row 1 has {}", inputs)
                                        : fmt::format("layer {} has {}", i, counted(inputs, "neuron")));
        if (op.function == activation::softmax && i + 1 < count)
            layer.fail("has softmax, which only the last layer may have");
        chain.append(std::move(op), neurons);
    }
    return to_layer_stack(chain);
}

/// How many values enter or leave the network.
struct network_end {
    std::size_t width;
    std::string_view noun;

    std::string reason() const { return "the network has " + counted(width, noun); }
};

affine_op read_scaling(const field& scaling, const network_end& end) {
    affine_op map;
    scaling.at("offset").append_numbers(map.offset, end.width, end.reason());
    scaling.at("gain").append_numbers(map.gain, end.width, end.reason());
    scaling.at("shift").append_numbers(map.shift, end.width, end.reason());
    return map;
}

graph read_stack(const field& root) {
    layer_stack stack = read_layers(root);
    const auto read_end = [&](const std::string& key, const network_end& end) -> std::optional<affine_op> {
        const auto scaling = root.find(key);
        if (!scaling) return std::nullopt;
        scaling->allow_keys({"offset", "gain", "shift"});
        return read_scaling(*scaling, end);
    };
    stack.input_scaling = read_end("input_scaling", {stack.layers.front().inputs, "input"});
    stack.output_scaling = read_end("output_scaling", {stack.layers.back().neurons, "output"});
    return to_graph(stack);
}

std::optional<double> read_alpha(const field& step, activation function) {
    const auto alpha = step.find("alpha");
    if (!alpha) return std::nullopt;
    if (function != activation::leaky_relu && function != activation::elu)
        alpha->fail("is only for leaky_relu and elu");
    return alpha->number();
}

/// A step that takes `width` values from one operand. Sets `width` to the number that it yields.
operation read_single_step(const field& step, const std::string& kind, std::size_t& width) {
    if (kind == "dense") {
        step.allow_keys({"step", "of", "weights", "bias", "activation", "alpha"});
        dense_op op = read_dense(step, width, "its operand has " + counted(width, "value"));
        op.alpha = read_alpha(step, op.function);
        width = op.weights.size() / width;
        return op;
    }
    if (kind == "scaling") {
        step.allow_keys({"step", "of", "offset", "gain", "shift"});
        return read_scaling(step, {width, "value"});
    }
    if (kind == "activation") {
        step.allow_keys({"step", "of", "activation", "alpha"});
        const activation function = choose(activation_names, step.at("activation").text(), step.at("activation").place);
        return activation_op{function, read_alpha(step, function)};
    }
    if (kind == "layer_norm" || kind == "rms_norm") {
        step.allow_keys({"step", "of", "epsilon"});
        step.at("epsilon").expect(step.at("epsilon").number() >= 0, "0 or more");
        return norm_op{step.at("epsilon").number(), kind == "layer_norm"};
    }
    if (kind == "pick") {
        step.allow_keys({"step", "of", "positions"});
        const field positions = step.at("positions");
        pick_op op{std::vector<std::size_t>(positions.length("positions"))};
        for (std::size_t k = 0; k < op.from.size(); ++k)
            op.from[k] = positions.item(k, "value").whole_number(0, width - 1);
        width = op.from.size();
        return op;
    }
    function_op op{choose(function_names, kind, step.at("step").place + ", if no other kind of step,")};
    op.kind == function::clip ? step.allow_keys({"step", "of", "low", "high"}) : step.allow_keys({"step", "of"});
    if (const auto low = step.find("low")) op.low = low->number();
    if (const auto high = step.find("high")) op.high = high->number();
    return op;
}

node read_step(const field& step, const graph& before) {
    step.expect(step.value.is_object(), "an object");
    const std::string kind = step.at("step").text();
    if (kind == "constant") {
        step.allow_keys({"step", "values"});
        constant_op op;
        const std::size_t width = step.at("values").length("numbers");
        step.at("values").append_numbers(op.values, width, "");
        return {std::move(op), {}, width};
    }
    const bool is_pairing = std::ranges::count(pairing_names, kind, &named<pairing>::name) > 0;
    const bool takes_two = is_pairing || kind == "join";
    const field of = step.at("of");
    of.expect_length(takes_two ? 2 : 1, "operand", fmt::format("{} takes {}", in_quotes(kind), takes_two ? 2 : 1));
    node result;
    for (std::size_t k = 0; k < of.value.size(); ++k)
        result.operands.push_back(of.item(k, "operand").whole_number(0, before.output()));
    result.width = before.nodes[result.operands.front()].width;
    if (!takes_two) {
        result.op = read_single_step(step, kind, result.width);
        return result;
    }
    step.allow_keys({"step", "of"});
    const std::size_t other = before.nodes[result.operands.back()].width;
    if (kind == "join") return {join_op{}, result.operands, result.width + other};
    if (other != result.width)
        of.fail(fmt::format("have {} and {} values, but must have as many", result.width, other));
    return {pairwise_op{choose(pairing_names, kind, step.place)}, result.operands, other};
}

graph read_steps(const field& root) {
    for (const char* key : {"layers", "input_scaling", "output_scaling"}) {
        if (root.find(key)) root.fail(fmt::format(R"(has both "steps" and "{}")", key));
    }
    graph network(root.at("input_count").whole_number(1, model_file_value_limit));
    const field steps = root.at("steps");
    for (std::size_t k = 0, count = steps.length("steps"), values = 0; k < count; ++k) {
        const field step{steps.value[k], fmt::format("{} step {}", root.place, k + 1)};
        values += network.nodes.emplace_back(read_step(step, network)).width;
        if (values > model_file_value_limit)
            step.fail(fmt::format("passes the limit of {} values in all steps", model_file_value_limit));
    }
    return network;
}

std::vector<std::string> read_categories(const field& categories) {
    std::vector<std::string> names(categories.length("names"));
    std::set<std::string_view> seen;
    for (std::size_t i = 0; i < names.size(); ++i) {
        names[i] = categories.item(i, "entry").text();
        if (!seen.insert(names[i]).second) categories.fail(fmt::format("holds {} twice", in_quotes(names[i])));
    }
    return names;
}

std::vector<column> read_columns(const field& list, const network_end& end) {
    std::vector<column> columns(list.length("columns"));
    std::size_t width = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const field entry = list.item(i, "column");
        entry.allow_keys({"name", "categories"});
        columns[i].name = entry.at("name").text();
        if (const auto categories = entry.find("categories")) columns[i].categories = read_categories(*categories);
        width += columns[i].width();
    }
    if (width != end.width) list.fail(fmt::format("stands for {}, but {}", counted(width, "value"), end.reason()));
    return columns;
}

std::vector<column> read_outputs(const field& list, const network_end& end) {
    std::vector<column> columns = read_columns(list, end);
    const auto has_labels = [](const column& output) { return !output.categories.empty(); };
    if (columns.size() > 1 && std::ranges::any_of(columns, has_labels)) {
        list.fail("has several columns, but a column with categories must be the only output");
    }
    return columns;
}

std::vector<value_range> read_ranges(const field& list, const network_end& end) {
    list.expect_length(end.width, "range", end.reason());
    std::vector<value_range> ranges;
    for (std::size_t i = 0; i < end.width; ++i) {
        const field range = list.item(i, "range");
        std::vector<double> bounds;
        range.append_numbers(bounds, 2, "a range is [low, high]");
        if (bounds[0] > bounds[1]) range.fail("has its low end above its high end");
        ranges.push_back({bounds[0], bounds[1]});
    }
    return ranges;
}

std::vector<std::pair<std::string, std::string>> read_record(const field& record) {
    record.expect(record.value.is_object(), "an object");
    std::vector<std::pair<std::string, std::string>> entries;
    for (const auto& entry : record.value.items()) {
        const json& value = entry.value();
        entries.emplace_back(entry.key(), value.is_string() ? value.get<std::string>() : value.dump());
    }
    return entries;
}

void read_ends(const field& root, model& result) {
    const network_end in{result.network.input_count(), "input"}, out{result.network.output_count(), "output"};
    if (const auto list = root.find("inputs")) result.inputs = read_columns(*list, in);
    if (const auto list = root.find("outputs")) result.outputs = read_outputs(*list, out);
    if (const auto list = root.find("input_ranges")) result.input_ranges = read_ranges(*list, in);
}

}  // namespace

model parse_json_model(std::string_view text, const std::string& file_name) {
    check_json_syntax(text, file_name);
    const json document = json::parse(text);
    const field root{document, file_name + ":"};
    check_format(root);
    root.allow_keys({"format", "version", "precision", "inputs", "outputs", "input_ranges", "input_scaling",
                     "output_scaling", "training", "layers", "input_count", "steps"});

    model result{root.find("steps") || root.find("input_count") ? read_steps(root) : read_stack(root)};
    read_ends(root, result);
    if (const auto record = root.find("training")) result.training = read_record(*record);
    if (const auto name = root.find("precision")) {
        result.default_precision = choose(precision_names, name->text(), name->place);
    }
    return result;
}

void parse_json_columns(std::string_view text, const std::string& place, model& result) {
    check_json_syntax(text, place);
    const json document = json::parse(text);
    const field root{document, place + ":"};
    root.allow_keys({"inputs", "outputs", "input_ranges"});
    read_ends(root, result);
}

}  // namespace netbake::generator
