#include "matlab/m_scanner.hpp"

#include <algorithm>
#include <charconv>
#include <system_error>

#include "support/text.hpp"

namespace netbake::generator::matlab {

bool m_scanner::is_at_end() {
    skip_blanks();
    return offset_ == text_.size();
}

bool m_scanner::next_is_one_of(std::string_view characters) {
    skip_blanks();
    return touches_one_of(characters);
}

bool m_scanner::touches_one_of(std::string_view characters) const {
    return characters.find(peek()) != std::string_view::npos;
}

std::string_view m_scanner::peek_word() {
    skip_blanks();
    if (!is_letter(peek())) return {};

    const auto continues_word = [&](std::size_t ahead) {
        const char next = peek(ahead);
        const bool opens_field = next == '.' && is_letter(peek(ahead + 1));
        return is_letter(next) || is_digit(next) || next == '_' || opens_field;
    };
    std::size_t length = 1;
    while (continues_word(length)) ++length;
    return rest().substr(0, length);
}

bool m_scanner::take(std::string_view sign) {
    skip_blanks();
    if (!rest().starts_with(sign)) return false;
    offset_ += sign.size();
    return true;
}

bool m_scanner::take_word(std::string_view wanted) { return peek_word() == wanted && take(wanted); }

std::optional<double> m_scanner::take_number() {
    skip_blanks();
    double value = 0;
    const auto [stop, problem] = std::from_chars(text_.data() + offset_, text_.data() + text_.size(), value);
    if (problem != std::errc{}) return std::nullopt;
    offset_ = static_cast<std::size_t>(stop - text_.data());

    // In `2./x` the point belongs to the operator.
    const bool took_point_of_operator = text_[offset_ - 1] == '.' && touches_one_of("*/.");
    if (took_point_of_operator) --offset_;
    return value;
}

std::optional<std::string_view> m_scanner::take_handle_or_text() {
    skip_blanks();
    const std::size_t start = offset_;
    const bool is_text = take("'");
    if (!is_text && !take("@")) return std::nullopt;

    const std::string_view word = peek_word();
    if (word.empty()) return std::nullopt;
    take(word);
    if (is_text && !take("'")) return std::nullopt;
    return text_.substr(start, offset_ - start);
}

bool m_scanner::skip_to_statement() {
    while (!is_at_end()) {
        if (peek() == '\n') {
            skip_to_next_line();
        } else if (!take(";") && !take(",")) {
            return true;
        }
    }
    return false;
}

void m_scanner::skip_to_line_end() { offset_ = std::min(text_.find('\n', offset_), text_.size()); }

void m_scanner::skip_to_next_line() {
    skip_to_line_end();
    offset_ = std::min(offset_ + 1, text_.size());
    line_start_ = offset_;
    ++line_;
}

char m_scanner::peek(std::size_t ahead) const { return offset_ + ahead < text_.size() ? text_[offset_ + ahead] : '\n'; }

bool m_scanner::current_line_is(std::string_view wanted) const {
    return trimmed(first_line_of(text_.substr(line_start_))) == wanted;
}

void m_scanner::skip_blanks() {
    while (true) {
        while (touches_one_of(" \t\r")) ++offset_;
        if (!rest().starts_with("...")) break;
        skip_to_next_line();
    }
    if (peek() == '%') skip_comment();
}

/// A comment runs to the end of its line. Between lines that hold only %{ and %}, which may nest, all is comment.
void m_scanner::skip_comment() {
    std::size_t open_blocks = current_line_is("%{") ? 1 : 0;
    while (open_blocks > 0 && offset_ < text_.size()) {
        skip_to_next_line();
        if (current_line_is("%{")) ++open_blocks;
        if (current_line_is("%}")) --open_blocks;
    }
    skip_to_line_end();
}

}  // namespace netbake::generator::matlab
