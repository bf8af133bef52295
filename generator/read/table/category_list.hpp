#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "table/table_reader.hpp"

namespace netbake::generator::tables {

/// The distinct values of a text column, gathered as the table is read.
class category_list {
public:
    category_list(const table_reader& table, std::size_t column, bool is_target)
        : table_(table), column_(column), is_target_(is_target) {}

    /// A code for the cell in the row that the table is on, or NaN if it is missing.
    double read();

    /// Records that a row with this code was kept.
    void keep(double code) { ++entries_[static_cast<std::size_t>(code)].kept; }

    /// Refuses a column that cannot be meant as categories. It may add a note.
    void check(std::size_t rows, std::vector<std::string>& notes) const;

    /// The categories of the kept rows, in byte order, and each code's place among them.
    struct ordering {
        std::vector<std::string> categories;
        std::vector<double> place_of_code;
    };
    ordering sorted() const;

private:
    struct entry {
        std::string text;
        std::size_t first_line = 0;
        std::size_t seen = 0;
        std::size_t kept = 0;
    };

    void refuse_numbers() const;
    void refuse_header_row() const;
    void check_spellings(std::vector<std::string>& notes) const;
    void note_lone_category(std::vector<std::string>& notes) const;
    error too_many(std::string_view how_many) const;
    error bad_entry(const entry& bad, std::string_view problem, std::string hint) const;

    const table_reader& table_;
    std::size_t column_;
    bool is_target_;
    std::vector<entry> entries_;
    std::map<std::string, std::size_t, std::less<>> codes_;
};

}  // namespace netbake::generator::tables
