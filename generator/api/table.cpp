/// A table in memory becomes CSV text, so that one reader, with one set of rules and messages, serves every table.

#include <cmath>
#include <cstddef>
#include <string_view>
#include <utility>

#include <csv.h>
#include <fmt/format.h>
#include <netbake/generator/error.hpp>
#include <netbake/generator/table.hpp>

#include "support/text.hpp"

namespace netbake::generator::api {
namespace {

std::string as_cell(const std::string& text) {
    std::string cell(csv_write(nullptr, 0, text.data(), text.size()), '"');
    csv_write(cell.data(), cell.size(), text.data(), text.size());
    return cell;
}

/// The shortest digits that give the same double back. NaN is spelled out, since an empty line would be no row.
std::string as_cell(double number) { return std::isnan(number) ? "NaN" : fmt::to_string(number); }

std::size_t length_of(const table_column& column) {
    return std::visit([](const auto& cells) { return cells.size(); }, column.cells);
}

void check_lengths(const std::vector<table_column>& columns, const std::string& name) {
    if (columns.empty()) throw error(name + ": the table has no columns");
    const table_column& first = columns.front();
    for (const table_column& column : columns) {
        if (length_of(column) == length_of(first)) continue;
        throw error(fmt::format("{}: column {} has {}, but column {} has {}", name, in_quotes(column.name),
                                counted(length_of(column), "cell"), in_quotes(first.name), length_of(first)));
    }
}

}  // namespace

table table_of(const std::vector<table_column>& columns, const std::string& name) {
    check_lengths(columns, name);
    std::string text;
    for (const table_column& column : columns) text += as_cell(column.name) + ',';
    text.back() = '\n';
    for (std::size_t row = 0; row < length_of(columns.front()); ++row) {
        for (const table_column& column : columns) {
            text += std::visit([row](const auto& cells) { return as_cell(cells[row]); }, column.cells);
            text += ',';
        }
        text.back() = '\n';
    }
    return {name, std::move(text)};
}

}  // namespace netbake::generator::api
