#pragma once

/// Finds a table's columns by the names that a model or the user has for them.

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "table/dataset.hpp"
#include "table/table_reader.hpp"

namespace netbake::generator::tables {

/// A table's columns, less those that the user ignores.
struct chosen_columns {
    positions targets;  ///< in the order that the user named them; empty if none were
    positions others;   ///< in the table's order
};

class column_finder {
public:
    explicit column_finder(const table_reader& table);

    /// The column that is spelled so, or else differs only in letter case or spacing. Throws if there are two.
    std::optional<std::size_t> find(const std::string& name) const;

    /// Throws if a column is absent, or is named as a target twice, or is also ignored.
    chosen_columns choose(const column_choice& choice) const;

    /// `wanted_by` ends the message, as "the model takes" does.
    error not_found(const std::string& name, std::string_view wanted_by) const;

    /// Throws an error that names the option if there is no such column.
    std::size_t find_by_name_or_number(const std::string& name, std::string_view option) const;

private:
    const table_reader& table_;
    std::map<std::string, positions> by_folded_name_;
};

}  // namespace netbake::generator::tables
