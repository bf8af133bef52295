#include <algorithm>
#include <initializer_list>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "formats/json_model.hpp"
#include "formats/json_syntax.hpp"
#include "formats/names.hpp"
#include "model/layer_stack.hpp"

namespace netbake::generator {
namespace {

using json = nlohmann::ordered_json;

/// A value in the file, with the words that lead a reader to it.
struct field {
    const json& value;
    std::string place;

    [[noreturn]] void fail(std::string_view problem, const std::string& hint = {}) const {
        throw error(fmt::format("{} {}", place, problem), hint);
    }

    void expect(bool holds, std::string_view wanted) const {
        if (!holds) fail(fmt::format("is {}, but must be {}", found(), wanted));
    }

    std::string found() const {
        if (value.is_string()) return "the text " + in_quotes(value.get<std::string>());
        if (value.is_array()) return value.empty() ? "an empty list" : "a list";
        return value.is_object() ? "an object" : value.dump();
    }

    void allow_keys(std::initializer_list<std::string_view> keys) const {
        expect(value.is_object(), "an object");
        for (const auto& entry : value.items()) {
            if (std::ranges::find(keys, entry.key()) != keys.end()) continue;
            fail("has the unknown key " + in_quotes(entry.key()), "a key here is " + one_of(keys));
        }
    }

    std::optional<field> find(const std::string& key) const {
        if (!value.contains(key)) return std::nullopt;
        return field{value.at(key), fmt::format("{}{} \"{}\"", place, place.ends_with(':') ? "" : ":", key)};
    }

    field at(const std::string& key) const {
        if (!value.contains(key)) fail(fmt::format("lacks the key \"{}\"", key));
        return *find(key);
    }

    field item(std::size_t index, std::string_view noun) const {
        return {value[index], fmt::format("{} {} {}", place, noun, index + 1)};
    }

    std::size_t length(std::string_view of_what) const {
        expect(value.is_array() && !value.empty(), fmt::format("a list of {}", of_what));
        return value.size();
    }

    void expect_length(std::size_t count, std::string_view noun, std::string_view reason) const {
        const std::size_t actual = length(fmt::format("{}s", noun));
        if (actual != count) fail(fmt::format("has {}, but {}", counted(actual, noun), reason));
    }

    std::string text() const {
        expect(value.is_string(), "text in double quotes");
        return value.get<std::string>();
    }

    void append_numbers(std::vector<double>& numbers, std::size_t count, std::string_view reason) const {
        expect_length(count, "number", reason);
        for (std::size_t i = 0; i < count; ++i) {
            if (!value[i].is_number()) item(i, "value").expect(false, "a finite number");
            numbers.push_back(value[i].get<double>());
        }
    }
};

void check_format(const field& root) {
    if (!root.value.is_object() || root.value.value("format", json()) != "netbake") {
        root.fail(R"(is not a netbake model: it lacks "format": "netbake")");
    }
    const field version = root.at("version");
    if (version.value.is_number() && version.value > model_file_version) {
        version.fail(fmt::format("is {}, but this netbake reads up to version {}", version.found(), model_file_version),
                     "use a later netbake");
    }
    version.expect(version.value == model_file_version, std::to_string(model_file_version));
}

void read_layer(const field& layer, layer_stack& stack) {
    layer.allow_keys({"weights", "bias", "activation"});
    const field weights = layer.at("weights");
    const std::size_t neurons = weights.length("rows, one for each neuron");
    const bool is_first = stack.layers.empty();
    const std::size_t inputs = is_first ? weights.item(0, "row").length("numbers") : stack.layers.back().neurons;
    const std::string reason = is_first
                                   ? fmt::format("row 1 has {}", inputs)
                                   : fmt::format("layer {} has {}", stack.layers.size(), counted(inputs, "neuron"));
    for (std::size_t n = 0; n < neurons; ++n) weights.item(n, "row").append_numbers(stack.parameters, inputs, reason);

    const std::optional<field> bias = layer.find("bias");
    if (bias) bias->append_numbers(stack.parameters, neurons, "the weights have " + counted(neurons, "row"));
    const field function = layer.at("activation");
    stack.layers.push_back(
        {inputs, neurons, choose(activation_names, function.text(), function.place), bias.has_value()});
}

layer_stack read_layers(const field& root) {
    const field layers = root.at("layers");
    const std::size_t count = layers.length("layers");
    layer_stack stack;
    for (std::size_t i = 0; i < count; ++i) {
        const field layer{layers.value[i], fmt::format("{} layer {}", root.place, i + 1)};
        read_layer(layer, stack);
        if (stack.layers.back().function == activation::softmax && i + 1 < count) {
            layer.fail("has softmax, which only the last layer may have");
        }
    }
    return stack;
}

/// How many values enter or leave the network.
struct network_end {
    std::size_t width;
    std::string_view noun;

    std::string reason() const { return "the network has " + counted(width, noun); }
};

affine_op read_scaling(const field& scaling, const network_end& end) {
    scaling.allow_keys({"offset", "gain", "shift"});
    affine_op map;
    scaling.at("offset").append_numbers(map.offset, end.width, end.reason());
    scaling.at("gain").append_numbers(map.gain, end.width, end.reason());
    scaling.at("shift").append_numbers(map.shift, end.width, end.reason());
    return map;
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

}  // namespace

model parse_json_model(std::string_view text, const std::string& file_name) {
    check_json_syntax(text, file_name);
    const json document = json::parse(text);
    const field root{document, file_name + ":"};
    check_format(root);
    root.allow_keys({"format", "version", "precision", "inputs", "outputs", "input_ranges", "input_scaling",
                     "output_scaling", "training", "layers"});

    layer_stack stack = read_layers(root);
    const network_end in{stack.layers.front().inputs, "input"};
    const network_end out{stack.layers.back().neurons, "output"};
    if (const auto scaling = root.find("input_scaling")) stack.input_scaling = read_scaling(*scaling, in);
    if (const auto scaling = root.find("output_scaling")) stack.output_scaling = read_scaling(*scaling, out);

    model result{to_graph(stack)};
    if (const auto list = root.find("inputs")) result.inputs = read_columns(*list, in);
    if (const auto list = root.find("outputs")) result.outputs = read_outputs(*list, out);
    if (const auto list = root.find("input_ranges")) result.input_ranges = read_ranges(*list, in);
    if (const auto record = root.find("training")) result.training = read_record(*record);
    if (const auto name = root.find("precision")) {
        result.default_precision = choose(precision_names, name->text(), name->place);
    }
    return result;
}

}  // namespace netbake::generator
