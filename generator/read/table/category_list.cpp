#include "table/category_list.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "support/name_matching.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"
#include "table/limits.hpp"

namespace netbake::generator::tables {
namespace {

/// "2WD" and "4WD" look like numbers with a unit, but there are only a few of them, and all in capitals.
bool are_codes(std::string_view example, std::ptrdiff_t count) {
    constexpr std::ptrdiff_t most_codes = 4;
    const auto is_digit_or_capital = [](char c) { return is_digit(c) || (c >= 'A' && c <= 'Z'); };
    return count <= most_codes && std::ranges::all_of(example, is_digit_or_capital);
}

/// What two spellings of one word have in common: all but letter case, spacing and a final full stop.
std::string spelling_key(std::string_view text) {
    std::string key = folded(text);
    if (key.ends_with('.')) key.pop_back();
    return key;
}

/// "Male" once among many "male" is a slip, and so is a spelling that is ten times rarer than the other.
bool is_slip(std::size_t rare_rows, std::size_t common_rows) {
    return rare_rows < common_rows && (rare_rows == 1 || 10 * rare_rows <= common_rows);
}

}  // namespace

double category_list::read() {
    const std::string_view cell = table_.text(column_);
    auto known = codes_.find(cell);
    if (known == codes_.end()) {
        if (is_missing(cell)) return std::numeric_limits<double>::quiet_NaN();
        if (entries_.size() == max_categories) {
            refuse_numbers();  // the more useful message, where it applies
            throw too_many(fmt::format("more than {} different values", max_categories));
        }
        known = codes_.emplace(cell, entries_.size()).first;
        entries_.push_back({.text = known->first, .first_line = table_.line()});
    }
    const std::size_t code = known->second;
    ++entries_[code].rows;
    return static_cast<double>(code);
}

void category_list::check(std::size_t rows, std::vector<std::string>& notes) const {
    refuse_numbers();
    refuse_header_row();
    refuse_identifiers(rows);
    check_spellings(notes);
    note_lone_category(notes);
}

category_list::ordering category_list::sorted() const {
    ordering order{{}, std::vector<double>(entries_.size())};
    for (const auto& [text, code] : codes_) {
        if (entries_[code].kept_rows == 0) continue;
        order.index_of_code[code] = static_cast<double>(order.categories.size());
        order.categories.push_back(text);
    }
    return order;
}

/// One row stands out only where every other category has a handful.
bool category_list::is_rare(const entry& category) { return category.rows < 5; }

/// Numbers with a word that fills many rows, or with a unit beside each, are still numbers.
void category_list::refuse_numbers() const {
    const auto is_word = [](const entry& each) { return kind_of(each.text) == cell_kind::word; };
    const auto first_word = std::ranges::find_if(entries_, is_word);
    if (first_word == entries_.end()) return;
    const bool most_are_words = 2 * std::ranges::count_if(entries_, is_word) > std::ssize(entries_);
    if (!most_are_words) throw table_.word_among_numbers(first_word->first_line, column_, first_word->text);

    const std::optional<std::string> unit = unit_of(first_word->text);
    if (!unit) return;
    const auto has_unit = [&](const entry& each) { return unit_of(each.text) == unit; };
    const std::ptrdiff_t with_unit = std::ranges::count_if(entries_, has_unit);
    const bool most_have_unit = with_unit > 1 && 2 * with_unit > std::ssize(entries_);
    if (most_have_unit && !are_codes(first_word->text, with_unit)) {
        throw table_.number_with_unit(first_word->first_line, column_, first_word->text);
    }
}

/// A header such as 400,410,420,species passes for data, but for its word, which no other row has.
void category_list::refuse_header_row() const {
    const layout& shape = table_.shape();
    if (shape.has_header() || entries_.size() < 3) return;  // its word, and two real categories
    const entry& first = entries_.front();
    const bool is_only_in_first_row = first.rows == 1 && first.first_line == shape.first_rows.front().line;
    if (is_only_in_first_row && std::ranges::count_if(entries_, is_rare) == 1) {
        throw bad_entry(first, "as no other row does, so this line may be a header or a sample",
                        "start the table with a header that has a letter in each name");
    }
}

/// A network would learn names, serial numbers or free text by heart. Toy tables have few rows for each real category
/// too, hence the least counts.
void category_list::refuse_identifiers(std::size_t rows) const {
    const auto is_kept = [](const entry& each) { return each.kept_rows > 0; };
    const auto count = static_cast<std::size_t>(std::ranges::count_if(entries_, is_kept));
    const bool never_repeat = count >= 10 && count == rows;
    const bool seldom_repeat = count > 20 && 2 * count > rows;
    if (never_repeat || seldom_repeat) throw too_many(fmt::format("{} different values in {} rows", count, rows));
}

/// Refuses a slip of spelling. Two spellings that are both common, as "Aa" and "aa", may be meant, and get a note.
void category_list::check_spellings(std::vector<std::string>& notes) const {
    std::map<std::string, const entry*> first_spellings;
    for (const entry& each : entries_) {
        const auto [first, is_new] = first_spellings.emplace(spelling_key(each.text), &each);
        if (is_new) continue;
        const entry* common = first->second;
        const entry* rare = &each;
        if (rare->rows > common->rows) std::swap(rare, common);
        if (is_slip(rare->rows, common->rows)) {
            throw bad_entry(*rare, fmt::format("but line {} spells it {}", common->first_line, in_quotes(common->text)),
                            "spell each category in one way, or give different ones different names");
        }
        notes.push_back(fmt::format("{} and {} in {} are taken for different categories", in_quotes(common->text),
                                    in_quotes(rare->text), table_.describe(column_)));
    }
}

/// One row with a category of its own, where every other category is common, is often a slip or leftover markup.
void category_list::note_lone_category(std::vector<std::string>& notes) const {
    if (entries_.size() < 2 || std::ranges::count_if(entries_, is_rare) != 1) return;
    const entry& rare = *std::ranges::find_if(entries_, is_rare);
    if (rare.rows != 1 || rare.kept_rows != 1) return;
    notes.push_back(fmt::format("only line {} has {} in {}; it is taken for a {} of its own", rare.first_line,
                                in_quotes(rare.text), table_.describe(column_), is_target_ ? "class" : "category"));
}

error category_list::too_many(std::string_view how_many) const {
    std::string hint = "leave it out with " + option_text("ignore", in_quotes(table_.shape().names[column_]));
    if (is_target_) hint += ", and name the column to predict with " + option_text("target");
    return error(fmt::format("{}: {} holds text with {}, such as {}: too many for categories", table_.name(),
                             table_.describe(column_), how_many, in_quotes(entries_.front().text)),
                 hint);
}

error category_list::bad_entry(const entry& bad, std::string_view problem, std::string hint) const {
    return table_.bad_cell(bad.first_line, column_, bad.text, problem, std::move(hint));
}

}  // namespace netbake::generator::tables
