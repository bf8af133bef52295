#include "table/column_finder.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "support/name_matching.hpp"

namespace netbake::generator::tables {

column_finder::column_finder(const table_reader& table) : table_(table) {
    const auto& names = table.shape().names;
    for (std::size_t column = 0; column < names.size(); ++column)
        by_folded_name_[folded(names[column])].push_back(column);
}

std::optional<std::size_t> column_finder::find(const std::string& name) const {
    const auto alike = by_folded_name_.find(folded(name));
    if (alike == by_folded_name_.end()) return std::nullopt;
    positions exact;
    std::ranges::copy_if(alike->second, std::back_inserter(exact),
                         [&](std::size_t column) { return table_.shape().names[column] == name; });
    const positions& found = exact.empty() ? alike->second : exact;
    if (found.size() > 1) {
        throw error(fmt::format("{}:{}: {} and {} have the same name", table_.name(), table_.shape().header_line,
                                table_.describe(found[0]), table_.describe(found[1])),
                    "give each column a name of its own");
    }
    return found.front();
}

error column_finder::not_found(const std::string& name, std::string_view wanted_by) const {
    const layout& shape = table_.shape();
    return error(fmt::format("{}: there is no column {}, which {}", table_.name(), in_quotes(name), wanted_by),
                 fmt::format("{}{}the columns are {}", suggestion(name, shape.names),
                             shape.header_line == 0 ? "the table has no header, so " : "", listed(shape.names)));
}

std::size_t column_finder::named_by_option(const std::string& name, std::string_view option) const {
    if (const auto column = find(name)) return *column;
    const layout& shape = table_.shape();
    for (std::size_t column = 0; column < shape.names.size(); ++column) {
        if (name == std::to_string(shape.index_columns + column + 1)) return column;
    }
    throw not_found(name, fmt::format("{} names", option));
}

column_finder::chosen_columns column_finder::choose(const column_choice& choice) const {
    chosen_columns chosen;
    std::vector<bool> is_taken(table_.shape().names.size());
    for (const std::string& name : choice.ignored) is_taken[named_by_option(name, "--ignore")] = true;
    for (const std::string& name : choice.targets) {
        const std::size_t column = named_by_option(name, "--target");
        if (is_taken[column]) {
            throw error(fmt::format("{}: {} is named twice", table_.name(), table_.describe(column)),
                        "name it once, in either --target or --ignore");
        }
        is_taken[column] = true;
        chosen.targets.push_back(column);
    }
    for (std::size_t column = 0; column < is_taken.size(); ++column) {
        if (!is_taken[column]) chosen.others.push_back(column);
    }
    return chosen;
}

}  // namespace netbake::generator::tables
