#pragma once

/// Reads rows with the columns and categories of a model that exists already.

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "table/column_match.hpp"

namespace netbake::generator::tables {

class model_row_reader {
public:
    /// Both have to outlive the reader.
    model_row_reader(table_reader& table, const column_match& match);

    /// The table's current row as a coded row (see one_hot.hpp), valid until the next call. A category that the model
    /// does not know is an error.
    std::span<double> read();

private:
    /// The codes of one column's categories. Both maps are empty for a column of numbers.
    struct category_codes {
        std::map<std::string, double, std::less<>> by_spelling;
        std::multimap<std::string, double> by_folded_spelling;
    };

    double read_category(std::size_t index) const;

    table_reader& table_;
    const column_match& match_;
    std::vector<category_codes> codes_;
    std::vector<double> row_;
};

}  // namespace netbake::generator::tables
