#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "table/dataset.hpp"
#include "table/table_reader.hpp"

namespace netbake::generator::tables {

using positions = std::vector<std::size_t>;

/// Finds a table's columns by name: as spelled, or else in another letter case or spacing.
class column_finder {
public:
    explicit column_finder(const table_reader& table);

    /// Nothing if no column has the name; an error if two have.
    std::optional<std::size_t> find(const std::string& name) const;

    /// The columns that --target names, and those that neither it nor --ignore does. Both also take a column's number.
    struct chosen_columns {
        positions targets;
        positions others;
    };
    chosen_columns choose(const column_choice& choice) const;

    error not_found(const std::string& name, std::string_view wanted_by) const;

private:
    std::size_t named_by_option(const std::string& name, std::string_view option) const;

    const table_reader& table_;
    std::map<std::string, positions> by_folded_name_;
};

}  // namespace netbake::generator::tables
