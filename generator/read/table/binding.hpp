#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "table/column_finder.hpp"

namespace netbake::generator::tables {

/// Which of a table's columns feed a model that exists already.
struct binding {
    std::vector<column> columns;  ///< the model's inputs, then its targets if they are read
    positions sources;            ///< where each of them is in the table
    std::size_t input_count = 0;
    std::vector<std::string> notes;
};

/// Matches by name where both sides have names, and by position otherwise. Without `targets`, none are read.
binding bind_columns(const model& known, const table_reader& table, std::optional<targets_are> targets,
                     const column_choice& choice = {});

/// Reads rows as a binding says: numbers, places among the model's categories, and NaN for what is missing.
class bound_reader {
public:
    bound_reader(table_reader& table, const binding& bound);

    std::span<const double> read();

private:
    double category(std::size_t value) const;

    table_reader& table_;
    const binding& bound_;
    std::vector<std::map<std::string, double, std::less<>>> places_;
    std::vector<std::multimap<std::string, double>> places_by_folded_name_;
    std::vector<double> row_;
};

}  // namespace netbake::generator::tables
