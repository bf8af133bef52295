#include "table/category_list.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "support/name_matching.hpp"
#include "table/limits.hpp"

namespace netbake::generator::tables {

double category_list::read() {
    const std::string_view cell = table_.text(column_);
    auto code = codes_.find(cell);
    if (code == codes_.end()) {
        if (is_missing(cell)) return std::numeric_limits<double>::quiet_NaN();
        if (entries_.size() == max_categories) {
            refuse_numbers();
            throw too_many(fmt::format("more than {} different values", max_categories));
        }
        code = codes_.emplace(cell, entries_.size()).first;
        entries_.push_back({code->first, table_.line()});
    }
    ++entries_[code->second].seen;
    return static_cast<double>(code->second);
}

void category_list::check(std::size_t rows, std::vector<std::string>& notes) const {
    refuse_numbers();
    refuse_header_row();
    const auto count = static_cast<std::size_t>(std::ranges::count_if(entries_, &entry::kept));
    if ((count > 20 && 2 * count > rows) || (count >= 10 && count == rows)) {
        throw too_many(fmt::format("{} different values in {} rows", count, rows));
    }
    check_spellings(notes);
    note_lone_category(notes);
}

category_list::ordering category_list::sorted() const {
    ordering order{{}, std::vector<double>(entries_.size())};
    for (const auto& [text, code] : codes_) {
        if (entries_[code].kept == 0) continue;
        order.place_of_code[code] = static_cast<double>(order.categories.size());
        order.categories.push_back(text);
    }
    return order;
}

/// Numbers with a word that fills many rows, or with a unit beside each, are still numbers.
void category_list::refuse_numbers() const {
    const auto is_word = [](const entry& each) { return kind_of(each.text) == cell_kind::word; };
    const auto first_word = std::ranges::find_if(entries_, is_word);
    if (first_word == entries_.end()) return;
    if (2 * std::ranges::count_if(entries_, is_word) <= std::ssize(entries_)) {
        throw table_.word_among_numbers(first_word->first_line, column_, first_word->text);
    }
    const auto is_digit_or_capital = [](char c) { return is_digit(c) || (c >= 'A' && c <= 'Z'); };
    const auto unit = unit_of(first_word->text);
    const auto with_unit =
        std::ranges::count_if(entries_, [&](const entry& each) { return unit_of(each.text) == unit; });
    const bool are_codes = with_unit <= 4 && std::ranges::all_of(first_word->text, is_digit_or_capital);  // 2WD, 4WD
    if (unit && !are_codes && with_unit > 1 && 2 * with_unit > std::ssize(entries_)) {
        throw table_.number_with_unit(first_word->first_line, column_, first_word->text);
    }
}

/// A header such as 400,410,420,species passes for data, but for its word, which no other row has.
void category_list::refuse_header_row() const {
    const layout& shape = table_.shape();
    if (shape.header_line != 0 || entries_.size() < 3 || entries_.front().seen > 1) return;
    const auto is_common = [](const entry& each) { return each.seen >= 5; };
    if (entries_.front().first_line == shape.rows.front().line &&
        std::all_of(entries_.begin() + 1, entries_.end(), is_common)) {
        throw bad_entry(entries_.front(), "as no other row does, so this line may be a header or a sample",
                        "start the table with a header that has a letter in each name");
    }
}

/// "Male" once among many "male" is a slip. Two spellings that are both common, as "Aa" and "aa", may be meant.
void category_list::check_spellings(std::vector<std::string>& notes) const {
    std::map<std::string, const entry*> spellings;
    for (const entry& each : entries_) {
        std::string key = folded(each.text);
        if (key.ends_with('.')) key.pop_back();
        const auto [known, is_new] = spellings.emplace(std::move(key), &each);
        if (is_new) continue;
        const auto [rare, common] =
            std::minmax({&each, known->second}, [](auto* a, auto* b) { return a->seen < b->seen; });
        if (rare->seen < common->seen && (rare->seen == 1 || 10 * rare->seen <= common->seen)) {
            throw bad_entry(*rare, fmt::format("but line {} spells it {}", common->first_line, in_quotes(common->text)),
                            "spell each category in one way, or give different ones different names");
        }
        notes.push_back(fmt::format("{} and {} in {} are taken for different categories", in_quotes(common->text),
                                    in_quotes(rare->text), table_.describe(column_)));
    }
}

/// One row with a category of its own, where every other category is common, is often a slip or leftover markup.
void category_list::note_lone_category(std::vector<std::string>& notes) const {
    const auto is_rare = [](const entry& each) { return each.seen < 5; };
    if (entries_.size() < 2 || std::ranges::count_if(entries_, is_rare) != 1) return;
    const entry& rare = *std::ranges::find_if(entries_, is_rare);
    if (rare.seen != 1 || rare.kept != 1) return;
    notes.push_back(fmt::format("only line {} has {} in {}; it is taken for a {} of its own", rare.first_line,
                                in_quotes(rare.text), table_.describe(column_), is_target_ ? "class" : "category"));
}

error category_list::too_many(std::string_view how_many) const {
    return error(fmt::format("{}: {} holds text with {}, such as {}: too many for categories", table_.name(),
                             table_.describe(column_), how_many, in_quotes(entries_.front().text)),
                 fmt::format("leave it out with --ignore {}{}", in_quotes(table_.shape().names[column_]),
                             is_target_ ? ", and name the column to predict with --target" : ""));
}

error category_list::bad_entry(const entry& bad, std::string_view problem, std::string hint) const {
    return table_.bad_cell(bad.first_line, column_, bad.text, problem, std::move(hint));
}

}  // namespace netbake::generator::tables
