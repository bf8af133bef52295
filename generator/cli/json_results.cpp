#include "json_results.hpp"

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <netbake/generator/text.hpp>

#include "support/json_text.hpp"

namespace netbake::cli {
namespace {

namespace api = generator::api;
using generator::json_text::block;
using generator::json_text::lines;
using generator::json_text::member;
using generator::json_text::number_or_null;
using generator::json_text::string_literal;

// Each of these four gives one member of an object.

std::string number(std::string_view key, std::optional<double> value) {
    return member(key, value ? number_or_null(*value) : "null");
}

std::string count(std::string_view key, std::optional<std::size_t> value) {
    return member(key, value ? std::to_string(*value) : "null");
}

std::string text(std::string_view key, std::string_view value) { return member(key, string_literal(value)); }

template <class Items, class Format>
std::string list(std::string_view key, const Items& items, Format format) {
    lines texts;
    for (const auto& item : items) texts.push_back(format(item));
    return member(key, fmt::format("[{}]", fmt::join(texts, ", ")));
}

std::string object_on_one_line(const lines& members) { return fmt::format("{{{}}}", fmt::join(members, ", ")); }
std::string inner_object(const lines& members) { return block("{}", members, 1); }
std::string document(const lines& members) { return block("{}", members, 0) + '\n'; }

std::string format_column(const api::column_summary& column) {
    lines members{text("name", column.name)};
    if (!column.categories.empty()) members.push_back(list("categories", column.categories, string_literal));
    return object_on_one_line(members);
}

std::string format_layer(const api::layer_summary& layer) {
    return object_on_one_line(
        {count("inputs", layer.inputs), count("neurons", layer.neurons), text("activation", layer.activation)});
}

/// The members that every document opens with.
lines members_for(const api::model_summary& summary) {
    lines record;
    for (const auto& [name, value] : summary.training) record.push_back(text(name, value));
    return {count("input_count", summary.input_count),     count("output_count", summary.output_count),
            list("inputs", summary.inputs, format_column), list("outputs", summary.outputs, format_column),
            list("layers", summary.layers, format_layer),  count("parameters", summary.parameters),
            member("training", inner_object(record))};
}

std::string recalls_member(const api::model_summary& summary, const generator::class_errors& errors) {
    lines labels;
    for (std::size_t label = 0; label < errors.recalls.size(); ++label) {
        const auto [present, found] = errors.recalls[label];
        std::optional<double> recall;
        if (present > 0) recall = static_cast<double>(found) / static_cast<double>(present);
        labels.push_back(
            object_on_one_line({text("name", summary.outputs.front().categories[label]), count("present", present),
                                count("found", found), number("recall", recall)}));
    }
    return list("classes", labels, std::identity{});
}

std::string format_target(const std::string& name, const api::output_errors& errors) {
    lines members{text("name", name), number("rmse", errors.rmse), number("mean_absolute", errors.mean_absolute),
                  number("largest", errors.largest), number("r_squared", errors.r_squared)};
    if (errors.relative) {
        members.push_back(number("median_relative", errors.relative->median));
        members.push_back(number("largest_relative", errors.relative->largest));
    }
    return object_on_one_line(members);
}

lines members_for(const api::model_summary& summary, const api::model_errors& errors) {
    const std::string rows = count("rows", errors.rows);
    if (const auto& classes = errors.classes) {
        return {rows, number("accuracy", classes->accuracy), number("cross_entropy", classes->cross_entropy),
                recalls_member(summary, *classes)};
    }
    lines targets;
    for (std::size_t target = 0; target < errors.outputs.size(); ++target) {
        targets.push_back(format_target(summary.target_name(target), errors.outputs[target]));
    }
    return {rows, list("targets", targets, std::identity{})};
}

std::string errors_member(const api::model_summary& summary, std::span<const api::split_errors> splits) {
    lines members;
    for (const api::split_errors& split : splits) {
        members.push_back(member(split.name, object_on_one_line(members_for(summary, split.errors))));
    }
    return member("errors", inner_object(members));
}

std::string baselines_member(const api::model_summary& summary, std::span<const api::split_errors> splits) {
    lines members{text("split", splits.back().name)};
    for (const generator::baseline& simple : splits.back().baselines) {
        lines figures = members_for(summary, simple.errors);
        figures.push_back(count("fitted_rows", simple.fitted_rows));
        members.push_back(member(simple.name, object_on_one_line(figures)));
    }
    lines warnings;
    for (std::size_t target = 0; target < summary.target_count(); ++target) {
        warnings.push_back(baseline_warning(summary, splits, target));
    }
    std::erase(warnings, "");
    members.push_back(list("warnings", warnings, string_literal));
    return member("baselines", inner_object(members));
}

std::string format_size(const api::code_size& size) {
    const lines stacks{count("predict", size.predict_stack), count("batch", size.batch_stack),
                       count("jacobian", size.jacobian_stack)};
    return object_on_one_line({text("form", size.form), count("multiply_adds", size.multiply_adds),
                               count("weight_bytes", size.weight_bytes), count("buffer_bytes", size.buffer_bytes),
                               member("stack_bytes", object_on_one_line(stacks))});
}

std::string format_knockout(const generator::knockout& each) {
    return object_on_one_line(
        {count("layer", each.layer), count("neuron", each.neuron), list("errors", each.errors, number_or_null)});
}

std::string format_noise(const generator::noise_level& each) {
    return object_on_one_line({number("percent", each.percent), list("mean", each.mean, number_or_null),
                               list("worst", each.worst, number_or_null)});
}

std::string format_faults(const api::fault_tolerance& faults) {
    return inner_object({count("rows", faults.rows_used), list("intact", faults.intact, number_or_null),
                         list("knockouts", faults.knockouts, format_knockout),
                         list("noise", faults.noise, format_noise)});
}

std::string format_path(const std::filesystem::path& file) { return string_literal(file.string()); }

}  // namespace

std::string saved_as_json(const api::save_result& saved, std::span<const std::filesystem::path> files) {
    lines members = members_for(saved.summary);
    if (!saved.errors.empty()) members.push_back(errors_member(saved.summary, saved.errors));
    const bool has_baselines = !saved.errors.empty() && !saved.errors.back().baselines.empty();
    if (has_baselines) members.push_back(baselines_member(saved.summary, saved.errors));
    const lines deviation{number("on_data", saved.deviation.on_data), number("in_range", saved.deviation.in_range)};
    members.push_back(member("deviation", object_on_one_line(deviation)));
    members.push_back(count("multiply_adds", saved.multiply_adds));
    members.push_back(list("files", files, format_path));
    return document(members);
}

std::string inspection_as_json(const api::inspection& found) {
    lines members = members_for(found.summary);
    members.push_back(list("sizes", found.sizes, format_size));
    if (found.errors)
        members.push_back(errors_member(found.summary, std::array{api::split_errors{"data", *found.errors}}));
    if (found.faults) members.push_back(member("fault_tolerance", format_faults(*found.faults)));
    return document(members);
}

}  // namespace netbake::cli
