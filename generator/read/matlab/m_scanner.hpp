#pragma once

/// Reads MATLAB text a word, a sign or a number at a time, and passes over comments and continued lines.
///
/// It makes no list of tokens, because what a character means depends on what the parser expects: a quote may open a
/// text or transpose a matrix, and a line end may close a statement or a row.

#include <cstddef>
#include <optional>
#include <string_view>

namespace netbake::generator::matlab {

/// Every call that looks at the text first skips blanks, a comment and any `...`, but never the end of a line.
/// The end of the text looks like the end of a line.
class m_scanner {
public:
    explicit m_scanner(std::string_view text) : text_(text) {}

    /// The number of the current line, from 1.
    std::size_t line() const { return line_; }

    bool is_at_end();
    bool next_is_one_of(std::string_view characters);

    /// Like `next_is_one_of`, but skips nothing. Between brackets, `1 -2` is two numbers and `1-2` is one.
    bool touches_one_of(std::string_view characters) const;

    /// The name that comes next, with any fields (a.b), or an empty text. It is not consumed.
    std::string_view peek_word();

    /// These consume what they ask for if it comes next.
    bool take(std::string_view sign);
    bool take_word(std::string_view wanted);
    std::optional<double> take_number();

    /// Consumes `@name` or `'name'`, and gives it with its marks.
    std::optional<std::string_view> take_handle_or_text();

    /// Passes line ends, semicolons and commas. Returns false if the text ends first.
    bool skip_to_statement();
    void skip_to_line_end();
    void skip_to_next_line();

private:
    char peek(std::size_t ahead = 0) const;
    std::string_view rest() const { return text_.substr(offset_); }
    bool current_line_is(std::string_view wanted) const;
    void skip_blanks();
    void skip_comment();

    std::string_view text_;
    std::size_t offset_ = 0;
    std::size_t line_start_ = 0;
    std::size_t line_ = 1;
};

}  // namespace netbake::generator::matlab
