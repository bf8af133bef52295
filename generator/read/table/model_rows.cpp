#include "table/model_rows.hpp"

#include <limits>
#include <optional>
#include <string_view>

#include <fmt/format.h>

#include "support/name_matching.hpp"

namespace netbake::generator::tables {

model_row_reader::model_row_reader(table_reader& table, const column_match& match)
    : table_(table), match_(match), codes_(match.columns.size()), row_(match.columns.size()) {
    for (std::size_t i = 0; i < codes_.size(); ++i) {
        double code = 0;
        for (const std::string& category : match.columns[i].categories) {
            codes_[i].by_spelling.emplace(category, code);
            codes_[i].by_folded_spelling.emplace(folded(category), code);
            ++code;
        }
    }
}

std::span<double> model_row_reader::read() {
    for (std::size_t i = 0; i < row_.size(); ++i) {
        const bool holds_numbers = codes_[i].by_spelling.empty();
        row_[i] = holds_numbers ? table_.number(match_.selection.sources[i]) : read_category(i);
    }
    return row_;
}

double model_row_reader::read_category(std::size_t index) const {
    const std::size_t source = match_.selection.sources[index];
    const std::string_view cell = table_.text(source);
    const category_codes& codes = codes_[index];
    if (table_.holds_named_missing(source)) return std::numeric_limits<double>::quiet_NaN();
    const auto exact = codes.by_spelling.find(cell);
    if (exact != codes.by_spelling.end()) return exact->second;
    if (is_missing(cell)) return std::numeric_limits<double>::quiet_NaN();

    // "BLUE" stands for "blue" and 7.0 for 7, as long as only one category is spelled alike.
    const std::optional<double> number = number_in(cell);
    const std::string key = number ? class_label(*number) : folded(cell);
    if (codes.by_folded_spelling.count(key) == 1) return codes.by_folded_spelling.find(key)->second;

    const std::vector<std::string>& categories = match_.columns[index].categories;
    throw table_.bad_cell(source, "which is not one of the model's categories",
                          fmt::format("{}the model knows {}", suggestion(cell, categories), listed(categories)));
}

}  // namespace netbake::generator::tables
