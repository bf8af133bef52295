#include "table/row_reader.hpp"

#include <algorithm>
#include <optional>

#include <csv.h>

#include "support/text.hpp"
#include "table/limits.hpp"

namespace netbake::generator::tables {
namespace {

/// Parses one row with libcsv, a line at a time. It puts the cells end to end in `text`, and their ends in `ends`.
class quoted_row_parser {
public:
    quoted_row_parser(separator between, bool is_aligned, std::string& text, std::vector<std::size_t>& ends)
        : is_aligned_(is_aligned), text_(text), ends_(ends) {
        text_.clear();
        ends_.clear();
        csv_init(&parser_, CSV_STRICT | CSV_EMPTY_IS_NULL);
        csv_set_delim(&parser_, delimiter_for(between));
        // libcsv takes a tab after a closing quote for padding unless told otherwise.
        if (between == separator::tab) csv_set_space_func(&parser_, is_space);
    }

    quoted_row_parser(const quoted_row_parser&) = delete;
    quoted_row_parser& operator=(const quoted_row_parser&) = delete;
    ~quoted_row_parser() { csv_free(&parser_); }

    /// Returns false if a quote is misplaced.
    bool parse_line(std::string_view line) {
        if (!is_aligned_) return parse(line) && parse("\n");
        std::string with_spaces(line);
        std::ranges::replace(with_spaces, '\t', ' ');
        return parse(with_spaces) && parse("\n");
    }

    /// False while a quoted cell is still open.
    bool is_complete() const { return is_complete_; }

private:
    unsigned char delimiter_for(separator between) const {
        if (is_aligned_) return ' ';
        if (between == separator::none) return '\0';  // no line holds one
        return static_cast<unsigned char>(between);
    }

    bool parse(std::string_view bytes) {
        return csv_parse(&parser_, bytes.data(), bytes.size(), on_cell, on_row_end, this) == bytes.size();
    }

    static int is_space(unsigned char c) { return c == ' ' ? 1 : 0; }

    /// `cell` is null where it is empty and has no quotes. In aligned columns that is only a further blank.
    static void on_cell(void* cell, std::size_t size, void* self) {
        auto& row = *static_cast<quoted_row_parser*>(self);
        if (cell) row.text_.append(static_cast<const char*>(cell), size);
        if (cell || !row.is_aligned_) row.ends_.push_back(row.text_.size());
    }

    static void on_row_end(int, void* self) { static_cast<quoted_row_parser*>(self)->is_complete_ = true; }

    csv_parser parser_{};
    bool is_aligned_;
    bool is_complete_ = false;
    std::string& text_;
    std::vector<std::size_t>& ends_;
};

/// Takes the quotes off cells such as "red". Returns false if a quoted cell holds a quote, or was cut short at a
/// separator or a line end, and needs a real parser. A quote that opens no cell, as in 5" pipe, is only a character.
bool remove_plain_quotes(std::span<std::string_view> cells) {
    for (std::string_view& cell : cells) {
        if (!cell.starts_with('"')) continue;
        const std::size_t closing = cell.find('"', 1);
        if (closing != cell.size() - 1) return false;
        cell = trimmed(cell.substr(1, closing - 1));
    }
    return true;
}

}  // namespace

bool row_reader::next() {
    skipped_ = {};
    while (const std::optional<std::string_view> line = lines_.next()) {
        if (line->starts_with("```")) continue;  // the fence around a table copied from Markdown
        line_ = lines_.line();
        const bool is_missing_value = *line == "\"\"";  // as pandas writes it in a table of one column
        split(*line);
        if (filled_width(cells_) > 0 || has_broken_quotes_ || is_missing_value) return true;
        row_tally& tally = cells_.size() > 1 ? skipped_.with_separators : skipped_.blank;
        tally.add(line_);
    }
    return false;
}

/// Most lines can be split in place, which is several times faster than libcsv.
void row_reader::split(std::string_view line) {
    cells_.clear();
    has_broken_quotes_ = false;
    if (is_aligned()) {
        split_at_blanks(line);
    } else {
        split_at_character(line);
    }
    const bool has_quote = line.find('"') != std::string_view::npos;
    if (has_quote && !remove_plain_quotes(cells_)) split_quoted(line);
}

void row_reader::split_at_character(std::string_view line) {
    const auto mark = static_cast<char>(between_);
    for (;;) {
        const std::size_t end = line.find(mark);
        const std::string_view cell = trimmed(line.substr(0, end));
        cells_.emplace_back(cell.data(), cell.size());
        if (end == std::string_view::npos) return;
        line.remove_prefix(end + 1);
    }
}

void row_reader::split_at_blanks(std::string_view line) {
    // The line is trimmed, so a blank is never its last character.
    const auto ends_cell = [&](std::size_t at) {
        if (!is_blank(line[at])) return false;
        return between_ == separator::spaces || line[at] == '\t' || is_blank(line[at + 1]);
    };
    line = trimmed(line);
    while (!line.empty()) {
        std::size_t end = 0;
        while (end < line.size() && !ends_cell(end)) ++end;
        cells_.emplace_back(line.data(), end);
        line = trimmed(line.substr(end));
    }
}

/// Reads on for as long as a quoted cell holds line ends.
void row_reader::split_quoted(std::string_view line) {
    quoted_row_parser parser(between_, is_aligned(), unquoted_, unquoted_ends_);
    const std::size_t byte_limit = lines_.bytes_passed() + max_row_bytes;
    while (parser.parse_line(line) && !parser.is_complete() && lines_.bytes_passed() < byte_limit) {
        const std::optional<std::string_view> following = lines_.next();
        if (!following) break;
        line = *following;
    }
    has_broken_quotes_ = !parser.is_complete();

    cells_.clear();
    std::size_t start = 0;
    for (const std::size_t end : unquoted_ends_) {
        cells_.push_back(trimmed(std::string_view(unquoted_).substr(start, end - start)));
        start = end;
    }
}

}  // namespace netbake::generator::tables
