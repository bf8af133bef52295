#pragma once

/// The distinct values of a text column, gathered as a training table is read, and the signs that they are no
/// categories after all.

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "table/table_reader.hpp"

namespace netbake::generator::tables {

/// Numbers the categories in the order in which they are met, until `sorted` gives the order that a model keeps.
class category_list {
public:
    category_list(const table_reader& table, std::size_t column, bool is_target)
        : table_(table), column_(column), is_target_(is_target) {}

    /// The code of the cell in the table's current row, or NaN if it is missing.
    double read();

    /// Records that a row with this code was kept.
    void keep(double code) { ++entries_[static_cast<std::size_t>(code)].kept_rows; }

    /// Refuses a column that cannot be meant as categories, given how many rows were kept. It may add notes.
    void check(std::size_t rows, std::vector<std::string>& notes) const;

    struct ordering {
        std::vector<std::string> categories;  ///< those of the kept rows, in byte order
        std::vector<double> index_of_code;
    };
    ordering sorted() const;

private:
    struct entry {
        std::string text;
        std::size_t first_line = 0;
        std::size_t rows = 0;
        std::size_t kept_rows = 0;
    };

    static bool is_rare(const entry& category);
    void refuse_numbers() const;
    void refuse_header_row() const;
    void refuse_identifiers(std::size_t rows) const;
    void check_spellings(std::vector<std::string>& notes) const;
    void note_lone_category(std::vector<std::string>& notes) const;
    error too_many(std::string_view how_many) const;
    error bad_entry(const entry& bad, std::string_view problem, std::string hint) const;

    const table_reader& table_;
    std::size_t column_;
    bool is_target_;
    std::vector<entry> entries_;  ///< by code
    std::map<std::string, std::size_t, std::less<>> codes_;
};

}  // namespace netbake::generator::tables
