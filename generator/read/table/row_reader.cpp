#include "table/row_reader.hpp"

#include <algorithm>
#include <memory>

#include <csv.h>

#include "support/name_matching.hpp"
#include "table/limits.hpp"

namespace netbake::generator::tables {
namespace {

/// Collects libcsv's cells end to end.
struct quoted_row {
    std::string& text;
    std::vector<std::size_t>& ends;
    bool skips_bare_empty_cells;
    bool is_complete = false;

    static void add_cell(void* cell, std::size_t size, void* self) {
        auto& row = *static_cast<quoted_row*>(self);
        if (cell) row.text.append(static_cast<const char*>(cell), size);
        if (cell || !row.skips_bare_empty_cells) row.ends.push_back(row.text.size());
    }
    static void complete(int, void* self) { static_cast<quoted_row*>(self)->is_complete = true; }
};

}  // namespace

bool row_reader::next() {
    follows_empty_row_ = false;
    while (const auto line = lines_.next()) {
        if (line->starts_with("```")) continue;  // the fence around a table copied from Markdown
        line_ = lines_.line();
        const bool is_missing_value = *line == "\"\"";  // as pandas writes it in a table of one column
        split(*line);
        if (filled_width(cells_) > 0 || has_broken_quotes_ || is_missing_value) return true;
        follows_empty_row_ = true;
    }
    return false;
}

void row_reader::split(std::string_view line) {
    cells_.clear();
    has_broken_quotes_ = false;
    if (trimmed(line).starts_with('"')) return split_quoted(line);
    is_aligned() ? split_at_blanks(line) : split_at_character(line);
    // A quote inside a cell, as in 5" pipe, is only a character.
    const auto is_quoted = [](std::string_view cell) { return cell.starts_with('"'); };
    if (line.find('"') != std::string_view::npos && std::ranges::any_of(cells_, is_quoted)) split_quoted(line);
}

void row_reader::split_at_character(std::string_view line) {
    for (;;) {
        const std::size_t end = line.find(static_cast<char>(between_));
        const std::string_view cell = trimmed(line.substr(0, end));
        cells_.emplace_back(cell.data(), cell.size());
        if (end == std::string_view::npos) return;
        line.remove_prefix(end + 1);
    }
}

void row_reader::split_at_blanks(std::string_view line) {
    const auto ends_cell = [&](std::size_t at) {
        return is_blank(line[at]) && (between_ == separator::spaces || line[at] == '\t' || is_blank(line[at + 1]));
    };
    for (line = trimmed(line); !line.empty();) {
        std::size_t end = 0;
        while (end < line.size() && !ends_cell(end)) ++end;
        cells_.emplace_back(line.data(), end);
        line = trimmed(line.substr(end));
    }
}

/// Reads on for as long as a quoted cell holds line ends.
void row_reader::split_quoted(std::string_view line) {
    csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_EMPTY_IS_NULL);
    const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
    if (between_ == separator::none) {
        csv_set_delim(&parser, '\0');
    } else {
        csv_set_delim(&parser, is_aligned() ? ' ' : static_cast<unsigned char>(between_));
    }
    // libcsv takes a tab after a closing quote for padding unless told otherwise.
    if (between_ == separator::tab) csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });

    unquoted_.clear();
    unquoted_ends_.clear();
    quoted_row row{unquoted_, unquoted_ends_, is_aligned()};
    const auto parse = [&](std::string_view text) {
        return csv_parse(&parser, text.data(), text.size(), quoted_row::add_cell, quoted_row::complete, &row) ==
               text.size();
    };
    const auto parse_line = [&](std::string_view text) {
        if (!is_aligned()) return parse(text) && parse("\n");
        std::string spaced(text);
        std::ranges::replace(spaced, '\t', ' ');
        return parse(spaced) && parse("\n");
    };
    const std::size_t limit = lines_.bytes_passed() + max_row_bytes;
    for (std::optional text = line; text && parse_line(*text) && !row.is_complete;) {
        text = lines_.bytes_passed() < limit ? lines_.next() : std::nullopt;
    }

    has_broken_quotes_ = !row.is_complete;
    cells_.clear();
    std::size_t start = 0;
    for (const std::size_t end : unquoted_ends_) {
        cells_.push_back(trimmed(std::string_view(unquoted_).substr(start, end - start)));
        start = end;
    }
}

}  // namespace netbake::generator::tables
