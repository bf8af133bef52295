#include "table/column_finder.hpp"

#include <vector>

#include <fmt/format.h>

#include "support/name_matching.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator::tables {

column_finder::column_finder(const table_reader& table) : table_(table) {
    const std::vector<std::string>& names = table.shape().names;
    for (std::size_t column = 0; column < names.size(); ++column) {
        by_folded_name_[folded(names[column])].push_back(column);
    }
}

std::optional<std::size_t> column_finder::find(const std::string& name) const {
    const auto entry = by_folded_name_.find(folded(name));
    if (entry == by_folded_name_.end()) return std::nullopt;
    const positions& alike = entry->second;

    positions exact;
    for (const std::size_t column : alike) {
        if (table_.shape().names[column] == name) exact.push_back(column);
    }
    const positions& found = exact.empty() ? alike : exact;
    if (found.size() > 1) {
        throw error(fmt::format("{}: {} and {} have the same name", table_.place(table_.shape().header_line),
                                table_.describe(found[0]), table_.describe(found[1])),
                    "give each column a name of its own");
    }
    return found.front();
}

chosen_columns column_finder::choose(const column_choice& choice) const {
    chosen_columns chosen;
    std::vector<bool> is_named(table_.shape().names.size());
    for (const std::string& name : choice.ignored) is_named[find_by_name_or_number(name, "ignore")] = true;
    for (const std::string& name : choice.targets) {
        const std::size_t column = find_by_name_or_number(name, "target");
        if (is_named[column]) {
            throw error(fmt::format("{}: {} is named twice", table_.name(), table_.describe(column)),
                        fmt::format("name it once, in either {} or {}", option_text("target"), option_text("ignore")));
        }
        is_named[column] = true;
        chosen.targets.push_back(column);
    }
    for (std::size_t column = 0; column < is_named.size(); ++column) {
        if (!is_named[column]) chosen.others.push_back(column);
    }
    return chosen;
}

error column_finder::not_found(const std::string& name, std::string_view wanted_by) const {
    const layout& shape = table_.shape();
    return error(fmt::format("{}: there is no column {}, which {}", table_.name(), in_quotes(name), wanted_by),
                 fmt::format("{}{}the columns are {}", suggestion(name, shape.names),
                             shape.has_header() ? "" : "the table has no header, so ", listed(shape.names)));
}

std::size_t column_finder::find_by_name_or_number(const std::string& name, std::string_view option) const {
    if (const std::optional<std::size_t> column = find(name)) return *column;
    for (std::size_t column = 0; column < table_.shape().names.size(); ++column) {
        if (name == std::to_string(table_.column_number(column))) return column;
    }
    throw not_found(name, option_text(option) + " names");
}

}  // namespace netbake::generator::tables
