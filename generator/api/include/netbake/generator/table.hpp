#pragma once

/// Tables for the API, from a file or from memory. docs/tables.md says how their cells and columns are read.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace netbake::generator::api {

/// Where a table is. It is read by each call that it is given to.
struct table {
    std::filesystem::path path;         ///< "-" is standard input
    std::optional<std::string> text{};  ///< what such a file would hold; `path` then only names it in messages
};

/// Numbers, in which NaN is a missing value, or else the text of categories or labels.
struct table_column {
    std::string name;
    std::variant<std::vector<double>, std::vector<std::string>> cells;
};

/// A table in memory, from columns of one length. The numbers keep every bit.
table table_of(const std::vector<table_column>& columns, const std::string& name = "table");

/// Which of a table's columns are which. A model that has names for its columns finds them without this.
struct column_options {
    std::vector<std::string> target{};  ///< in training, the last column where empty
    std::vector<std::string> ignore{};
    /// Numbers that stand for "no reading", such as "-999". "none" keeps the sentinels that would be left out unasked.
    /// Where empty, a model's tables are read as its training table was.
    std::vector<std::string> missing{};
};

/// Hears what the user should know but that stops nothing, such as how many rows were left out. May be empty.
using note_handler = std::function<void(const std::string&)>;

}  // namespace netbake::generator::api
