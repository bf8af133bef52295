#include "model_file/json_reader.hpp"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/names.hpp"
#include "model_file/json_field.hpp"
#include "model_file/json_network.hpp"
#include "model_file/json_syntax.hpp"
#include "support/choices.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// It keeps an object's keys in the file's order, which is how a training record is shown.
using json = nlohmann::ordered_json;

json parse_checked(std::string_view text, const std::string& place) {
    check_json_syntax(text, place);
    return json::parse(text);
}

/// Comes before all other checks, so that a file of a later version is refused for that, and not for a new key.
void check_format(const json_field& root) {
    const bool is_model = root.value().is_object() && root.value().value("format", json()) == "netbake";
    if (!is_model) root.fail(R"(is not a netbake model: it lacks "format": "netbake")");

    const json_field version = root.at("version");
    const double number = version.number();
    if (number > model_file_version) {
        version.fail(fmt::format("is {}, but this netbake reads up to version {}", number, model_file_version),
                     "use a later netbake");
    }
    const bool is_known = number >= 1 && number == static_cast<int>(number);
    version.expect(is_known, fmt::format("a whole number from 1 to {}", model_file_version));
}

std::vector<std::string> read_categories(const json_field& list) {
    std::vector<std::string> names(list.length("names"));
    std::set<std::string_view> seen;
    for (std::size_t i = 0; i < names.size(); ++i) {
        names[i] = list.item(i, "entry").text();
        const bool is_new = seen.insert(names[i]).second;
        if (!is_new) list.fail(fmt::format("holds {} twice", in_quotes(names[i])));
    }
    return names;
}

/// The columns must stand for `width` values, which `noun` calls the network's inputs or outputs.
std::vector<column> read_columns(const json_field& list, std::size_t width, std::string_view noun) {
    std::vector<column> columns(list.length("columns"));
    std::size_t value_count = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const json_field entry = list.item(i, "column");
        entry.allow_keys({"name", "categories"});
        columns[i].name = entry.at("name").text();
        if (const auto categories = entry.find("categories")) columns[i].categories = read_categories(*categories);
        value_count += columns[i].width();
    }
    if (value_count != width) {
        list.fail(
            fmt::format("stands for {}, but the network has {}", counted(value_count, "value"), counted(width, noun)));
    }
    return columns;
}

std::vector<column> read_outputs(const json_field& list, std::size_t output_count) {
    std::vector<column> columns = read_columns(list, output_count, "output");
    const auto has_labels = [](const column& output) { return !output.categories.empty(); };
    if (columns.size() > 1 && std::ranges::any_of(columns, has_labels))
        list.fail("has several columns, but a column with categories must be the only output");
    return columns;
}

std::vector<value_range> read_ranges(const json_field& list, std::size_t input_count) {
    list.expect_length(input_count, "range", "the network has " + counted(input_count, "input"));
    std::vector<value_range> ranges(input_count);
    for (std::size_t i = 0; i < input_count; ++i) {
        const json_field range = list.item(i, "range");
        const std::vector<double> ends = range.numbers(2, "a range is [low, high]");
        ranges[i] = {ends[0], ends[1]};
        if (ranges[i].low > ranges[i].high) range.fail("has its low end above its high end");
    }
    return ranges;
}

void read_columns_and_ranges(const json_field& root, model& result) {
    const std::size_t input_count = result.network.input_count();
    if (const auto list = root.find("inputs")) result.inputs = read_columns(*list, input_count, "input");
    if (const auto flag = root.find("input_names_are_optional")) result.input_names_are_optional = flag->boolean();
    if (const auto list = root.find("outputs")) result.outputs = read_outputs(*list, result.network.output_count());
    if (const auto list = root.find("input_ranges")) result.input_ranges = read_ranges(*list, input_count);
}

/// The record is only for people to read, so a value that is not text is kept as the JSON that spells it.
std::vector<std::pair<std::string, std::string>> read_training_record(const json_field& record) {
    record.expect(record.value().is_object(), "an object");
    std::vector<std::pair<std::string, std::string>> entries;
    for (const auto& entry : record.value().items()) {
        const json& value = entry.value();
        entries.emplace_back(entry.key(), value.is_string() ? value.get<std::string>() : value.dump());
    }
    return entries;
}

}  // namespace

model parse_json_model(std::string_view text, const std::string& file_name) {
    const json document = parse_checked(text, file_name);
    const json_field root(document, file_name + ":");
    check_format(root);
    root.allow_keys({"format", "version", "precision", "inputs", "input_names_are_optional", "outputs", "input_ranges",
                     "input_scaling", "output_scaling", "training", "layers", "input_count", "steps"});

    model result{read_json_network(root)};
    read_columns_and_ranges(root, result);
    if (const auto record = root.find("training")) result.training = read_training_record(*record);
    if (const auto name = root.find("precision"))
        result.default_precision = choose(precision_names, name->text(), name->place());
    return result;
}

void parse_json_columns(std::string_view text, const std::string& place, model& result) {
    const json document = parse_checked(text, place);
    const json_field root(document, place + ":");
    root.allow_keys({"inputs", "input_names_are_optional", "outputs", "input_ranges"});

    // The stored names take the place of any that the graph gave, and are optional only if they say so.
    if (root.find("inputs")) result.input_names_are_optional = false;
    read_columns_and_ranges(root, result);
}

}  // namespace netbake::generator
