#include "cli/summary.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"

namespace netbake::cli {

using namespace generator;

namespace {

std::string figure(double value) { return fmt::format("{:.5g}", value); }

text_table class_table(std::span<const split_errors> splits) {
    text_table table{{"", "rows", "accuracy", "cross-entropy"}};
    for (const auto& [name, errors] : splits) {
        table.push_back({std::string(name), fmt::to_string(errors.rows),
                         fmt::format("{:.4f}", errors.classes->accuracy), figure(errors.classes->cross_entropy)});
    }
    return table;
}

text_table output_table(std::span<const split_errors> splits, std::size_t output) {
    text_table table{{"", "rows", "RMSE", "mean error", "largest error", "R^2"}};
    for (const auto& [name, errors] : splits) {
        const output_errors& each = errors.outputs[output];
        table.push_back({std::string(name), fmt::to_string(errors.rows), figure(each.rmse), figure(each.mean_absolute),
                         figure(each.largest), each.r_squared ? figure(*each.r_squared) : "-"});
    }
    return table;
}

}  // namespace

std::string list_columns(const std::vector<column>& columns) {
    std::vector<std::string> items;
    items.reserve(columns.size());
    for (const auto& [name, categories] : columns) {
        items.push_back(categories.empty() ? name : fmt::format("{} ({})", name, fmt::join(categories, ", ")));
    }
    return fmt::to_string(fmt::join(items, ", "));
}

void print_errors(const model& fitted, std::span<const split_errors> splits) {
    const std::size_t tables = fitted.is_classifier() ? 1 : fitted.network.output_count();
    for (std::size_t i = 0; i < tables; ++i) {
        text_table table = fitted.is_classifier() ? class_table(splits) : output_table(splits, i);
        table.front().front() = fitted.outputs.empty() ? fmt::format("output {}", i + 1) : fitted.outputs[i].name;
        print_line();
        print_table(table, 1);
    }
}

void save_and_tell(const model& source, const output_arguments& output, const save_options& options) {
    const rendered_files rendered = render(source, output.paths(), options);
    write_files(rendered.files);
    print_note(fmt::format("wrote {}", fmt::join(output.files, ", ")));
    print_notes(rendered.notes);
}

}  // namespace netbake::cli
