#include "matlab/m_syntax.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "matlab/matlab.hpp"
#include "matlab/network_builder.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator::matlab {
namespace {

constexpr std::size_t depth_limit = 10 * layer_limit, written_depth_limit = layer_limit + nesting_limit;
constexpr std::size_t name_limit = 128;
constexpr std::string_view blanks = " \t\r";

/// The first line of the text, without its line end.
std::string_view first_line(std::string_view text) { return text.substr(0, text.find_first_of("\r\n")); }

struct not_understood {};

class parser {
public:
    parser(m_file& file, std::string_view text) : file_(file), text_(text) {}

    std::vector<m_function> functions() {
        std::vector<m_function> all;
        std::size_t open_blocks = 0, statements = 0;
        bool is_followed = true;  // an unknown statement may open or close a block
        while (find_statement()) {
            if (++statements > term_limit) file_.refuse_size(where_);
            if (take_word("function")) {
                where_.helper = {};
                all.push_back(header());
                if (all.size() > 1) all.back().where.helper = where_.helper = all.back().name;
                open_blocks = 1, is_followed = true;
                continue;
            }
            if (all.empty()) break;
            if (is_followed && open_blocks == 0) file_.refuse({where_.line});
            const statement::kind kind = all.back().body.emplace_back(next_statement()).is;
            is_followed = is_followed && kind != statement::kind::unknown;
            if (kind == statement::kind::branch || kind == statement::kind::loop) ++open_blocks;
            if (kind == statement::kind::end && is_followed && --open_blocks == 0) all.back().body.pop_back();
        }
        return all;
    }

    /// From the loosest operators to the tightest.
    const term* expression(std::size_t level = 0) {
        static constexpr std::array<std::array<std::string_view, 3>, 4> signs{
            {{"=="}, {":"}, {"+", "-"}, {"*", ".*", "./"}}};
        if (level == signs.size()) return unary();
        const term* left = expression(level + 1);
        const auto follows = [&](std::string_view sign) { return !sign.empty() && take(sign); };
        for (;;) {
            const auto sign = std::ranges::find_if(signs[level], follows);
            if (sign == signs[level].end()) return left;
            left = call(*sign, {left, expression(level + 1)});
        }
    }

private:
    char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\n'; }
    std::string_view rest() const { return text_.substr(at_); }
    std::string_view rest_of_line() const { return rest().substr(0, rest().find('\n')); }
    bool is_one_of(std::string_view characters) const { return characters.find(peek()) != characters.npos; }

    void next_line() {
        at_ = line_start_ = std::min(at_ + rest_of_line().size() + 1, text_.size());
        ++where_.line;
    }

    /// Between lines that hold only %{ and %}, all is comment.
    void skip_comment() {
        if (trimmed(first_line(text_.substr(line_start_))) == "%{") {
            for (std::size_t open = 1; open > 0 && at_ < text_.size();) {
                next_line();
                if (trimmed(first_line(rest())) == "%{") ++open;
                if (trimmed(first_line(rest())) == "%}") --open;
            }
        }
        at_ += rest_of_line().size();
    }

    void skip_blanks() {
        for (;;) {
            while (is_one_of(blanks)) ++at_;
            if (!rest().starts_with("...")) break;
            next_line();
        }
        if (peek() == '%') skip_comment();
    }

    bool take(std::string_view sign) {
        skip_blanks();
        if (!rest().starts_with(sign)) return false;
        at_ += sign.size();
        return true;
    }

    static void require(bool holds) {
        if (!holds) throw not_understood{};
    }

    std::string_view next_word() {
        skip_blanks();
        if (!is_letter(peek())) return {};
        std::size_t n = 1;
        while (is_letter(peek(n)) || is_digit(peek(n)) || peek(n) == '_' || (peek(n) == '.' && is_letter(peek(n + 1))))
            ++n;
        return rest().substr(0, n);
    }

    bool take_word(std::string_view wanted) { return next_word() == wanted && take(wanted); }

    std::string_view word() {
        const std::string_view found = next_word();
        require(!found.empty() && found.size() <= name_limit);
        if (found.starts_with("tapdelay")) refuse_delays(file_.place(where_));
        at_ += found.size();
        return found;
    }

    bool find_statement() {
        for (skip_blanks(); at_ < text_.size(); skip_blanks()) {
            if (peek() == '\n') {
                next_line();
            } else if (!take(";") && !take(",")) {
                return true;
            }
        }
        return false;
    }

    std::vector<std::string_view> words_until(std::string_view closer) {
        std::vector<std::string_view> words;
        for (; !take(closer); take(",")) {
            require(words.size() < layer_limit);
            words.push_back(take("~") ? "~" : word());
        }
        return words;
    }

    m_function header() {
        m_function made{.where = where_};
        try {
            made.results = take("[") ? words_until("]") : std::vector{word()};
            require(take("="));
            made.name = word();
            if (take("(")) made.parameters = words_until(")");
        } catch (const not_understood&) {
            file_.refuse(made.where);
        }
        return made;
    }

    statement next_statement() {
        statement made{statement::kind::assign, where_};
        nesting_ = 0;
        try {
            if (take_word("else")) return {statement::kind::otherwise, where_};
            if (take_word("end")) {
                made.is = statement::kind::end;
            } else if (take_word("if")) {
                made.is = statement::kind::branch;
                made.value = expression();
            } else {
                if (take_word("for")) made.is = statement::kind::loop;
                require(!next_word().empty());
                made.target = primary();
                require(take("="));
                made.value = expression();
            }
            skip_blanks();
            require(is_one_of(";,\n"));
        } catch (const not_understood&) {
            made.is = statement::kind::unknown;
            at_ += rest_of_line().size();
        }
        return made;
    }

    const term* name(std::string_view text) { return file_.keep({term::kind::name, text, {}, where_}); }
    const term* constant(matrix value) { return file_.keep({term::kind::constant, {}, {}, where_, std::move(value)}); }

    const term* call(std::string_view head, std::vector<const term*> operands) {
        const term* const made = file_.keep({term::kind::call, head, std::move(operands), where_});
        if (made->depth > written_depth_limit) file_.refuse_size(where_);
        return made;
    }

    const term* unary() {
        if (++nesting_ > nesting_limit) file_.refuse_size(where_);
        const term* made = nullptr;
        if (take("~")) {
            made = call("~", {unary()});
        } else if (take("-")) {
            made = unary();
            made =
                made->value.values.size() == 1 ? constant(matrix::scalar(-made->value.values[0])) : call("-", {made});
        } else {
            made = primary();
            while (take("'") || take(".'")) made = call("'", {made});
        }
        --nesting_;
        return made;
    }

    std::vector<const term*> operands_until(std::string_view closer, std::vector<const term*> operands = {}) {
        if (take(closer)) return operands;
        do {
            operands.push_back(take(":") ? name(":") : expression());
        } while (take(","));
        require(take(closer));
        return operands;
    }

    const term* primary() {
        if (take("[")) return constant(bracketed_numbers());
        if (take("{")) return call("{", operands_until("}"));
        if (take("(")) {
            const term* const inner = expression();
            require(take(")"));
            return inner;
        }
        if (is_digit(peek()) || peek() == '.') return constant(matrix::scalar(number()));
        const std::size_t start = at_;
        if (is_one_of("@'")) {
            const bool is_text = text_[at_++] == '\'';
            word();
            require(!is_text || take("'"));
            return name(text_.substr(start, at_ - start));
        }
        const std::string_view head = word();
        if (take("(")) return call(head, operands_until(")"));
        return take("{") ? call("{}", operands_until("}", {name(head)})) : name(head);
    }

    double number() {
        if (++numbers_ > value_limit)
            throw error(
                fmt::format("{}: the file holds more than the limit of {} numbers", file_.place(where_), value_limit));
        double value = 0;
        const auto [stop, problem] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
        require(problem == std::errc{});
        at_ = static_cast<std::size_t>(stop - text_.data());
        if (text_[at_ - 1] == '.' && is_one_of("*/.")) --at_;  // 2./x
        return value;
    }

    matrix bracketed_numbers() {
        matrix made;
        for (std::size_t in_row = 0;;) {
            skip_blanks();
            require(at_ < text_.size());
            if (!is_one_of(";]\n")) {
                made.values.push_back(number());
                require(is_one_of(" \t\r\n,;]%"));
                take(",");
                ++in_row;
                continue;
            }
            if (in_row > 0) {
                require(made.rows++ == 0 || in_row == made.columns);
                made.columns = std::exchange(in_row, 0);
            }
            if (take("]")) return made;
            if (!take(";")) next_line();
        }
    }

    m_file& file_;
    std::string_view text_;
    std::size_t at_ = 0, line_start_ = 0, nesting_ = 0, numbers_ = 0;
    position where_;
};

}  // namespace

m_file::m_file(std::string_view text, std::string file_name) : text_(text), name_(std::move(file_name)) {
    if (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);
    functions_ = parser(*this, text_).functions();
    if (functions_.empty()) {
        throw error(name_ + ": does not begin with a function, so it is not what genFunction writes",
                    "in MATLAB, run genFunction(net, 'net.m')");
    }
}

const term* m_file::keep(term made) {
    for (const term* const operand : made.operands) made.depth = std::max(made.depth, operand->depth + 1);
    if (made.depth > depth_limit || terms_.size() >= term_limit) refuse_size(made.where);
    return &terms_.emplace_back(std::move(made));
}

const term* m_file::parse_formula(std::string_view formula) { return parser(*this, formula).expression(); }

std::string m_file::place(position where) const { return fmt::format("{}:{}", name_, where.line); }

void m_file::refuse(position where) const {
    std::string_view line = text_;
    for (std::size_t n = 1; n < where.line; ++n) line.remove_prefix(line.find('\n') + 1);
    const std::string shown = in_quotes(trimmed(first_line(line)));
    if (where.helper.empty()) {
        throw error(fmt::format("{}: the statement {} is not understood", place(where), shown),
                    "netbake reads the file as genFunction wrote it; undo any edit, and look for a cut-off end");
    }
    throw error(fmt::format("{}: {} has been edited, or is a function that netbake cannot bake: {}", place(where),
                            where.helper, shown),
                "docs/matlab.md lists the functions that it takes");
}

void m_file::refuse_size(position where) const {
    throw error(fmt::format("{}: the code is past the limits of {} terms, {} layers and {} levels of nesting",
                            place(where), term_limit, layer_limit, nesting_limit));
}

}  // namespace netbake::generator::matlab
