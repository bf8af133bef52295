#include "cli/json_results.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"
#include "model/names.hpp"
#include "report/tables.hpp"
#include "support/json_text.hpp"

namespace netbake::cli {

using namespace generator;
using namespace json_text;

namespace {

std::string number(std::string_view key, double value) { return member(key, number_or_null(value)); }
std::string count(std::string_view key, std::size_t value) { return member(key, std::to_string(value)); }
std::string text(std::string_view key, std::string_view value) { return member(key, string_literal(value)); }
std::string object(const lines& members) { return fmt::format("{{{}}}", fmt::join(members, ", ")); }

template <class Items, class Format>
std::string list(std::string_view key, const Items& items, Format format) {
    lines texts;
    for (const auto& item : items) texts.push_back(format(item));
    return member(key, fmt::format("[{}]", fmt::join(texts, ", ")));
}

std::string format_column(const column& each) {
    lines members{text("name", each.name)};
    if (!each.categories.empty()) members.push_back(list("categories", each.categories, string_literal));
    return object(members);
}

std::string format_layer(const layer_shape& layer) {
    return object({count("inputs", layer.inputs), count("neurons", layer.neurons),
                   text("activation", name_in(activation_names, layer.function))});
}

std::string format_errors(const model& fitted, const model_errors& errors) {
    if (const auto& classes = errors.classes) {
        return object({count("rows", errors.rows), number("accuracy", classes->accuracy),
                       number("cross_entropy", classes->cross_entropy)});
    }
    std::size_t target = 0;
    const auto format_target = [&](const output_errors& each) {
        return object({text("name", target_name(fitted, target++)), number("rmse", each.rmse),
                       number("mean_absolute", each.mean_absolute), number("largest", each.largest),
                       member("r_squared", each.r_squared ? number_or_null(*each.r_squared) : "null")});
    };
    return object({count("rows", errors.rows), list("targets", errors.outputs, format_target)});
}

std::string format_size(const std::pair<std::string, footprint>& form) {
    return object({text("form", form.first), count("multiply_adds", form.second.multiply_adds),
                   count("weight_bytes", form.second.weight_bytes), count("buffer_bytes", form.second.working_bytes)});
}

std::string format_knockout(const knockout& each) {
    return object(
        {count("layer", each.layer), count("neuron", each.neuron), list("errors", each.errors, number_or_null)});
}

std::string format_noise(const noise_level& each) {
    return object({number("percent", each.percent), list("mean", each.mean, number_or_null),
                   list("worst", each.worst, number_or_null)});
}

}  // namespace

json_results::json_results(const model& known) {
    lines record;
    for (const auto& [name, value] : known.training) record.push_back(text(name, value));
    members_ = {count("input_count", known.network.input_count()),
                count("output_count", known.network.output_count()),
                list("inputs", known.inputs, format_column),
                list("outputs", known.outputs, format_column),
                list("layers", dense_shapes(known.network), format_layer),
                count("parameters", parameter_total(known.network)),
                member("training", block("{}", record, 1))};
}

void json_results::add_errors(const model& fitted, std::span<const split_errors> splits) {
    lines items;
    for (const auto& [name, errors] : splits) items.push_back(member(name, format_errors(fitted, errors)));
    members_.push_back(member("errors", block("{}", items, 1)));
}

void json_results::add_sizes(std::span<const std::pair<std::string, footprint>> forms) {
    members_.push_back(list("sizes", forms, format_size));
}

void json_results::add_faults(const fault_tolerance& faults) {
    const lines items{count("rows", faults.rows_used), list("intact", faults.intact, number_or_null),
                      list("knockouts", faults.knockouts, format_knockout), list("noise", faults.noise, format_noise)};
    members_.push_back(member("fault_tolerance", block("{}", items, 1)));
}

void json_results::add_files(std::span<const std::string> written) {
    members_.push_back(list("files", written, string_literal));
}

void json_results::print() const { print_document(block("{}", members_, 0) + '\n'); }

}  // namespace netbake::cli
