#include "matlab/m_parser.hpp"

#include <array>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "matlab/m_scanner.hpp"
#include "matlab/matlab.hpp"
#include "matlab/network_builder.hpp"
#include "support/error.hpp"

namespace netbake::generator::matlab {
namespace {

/// The deepest expression as it is written: a sum with a term for each layer, inside the most brackets.
constexpr std::size_t written_depth_limit = layer_limit + nesting_limit;

/// A name in MATLAB has up to 63 characters, and so has its field.
constexpr std::size_t word_length_limit = 128;

struct binary_operator {
    std::string_view sign;
    int precedence;  ///< a higher one binds more tightly
};

constexpr auto binary_operators =
    std::to_array<binary_operator>({{"==", 0}, {":", 1}, {"+", 2}, {"-", 2}, {"*", 3}, {".*", 3}, {"./", 3}});
constexpr int highest_precedence = 3;

/// Thrown where the text leaves the part of the language that is known. It never leaves this file.
struct not_understood {};

void require(bool holds) {
    if (!holds) throw not_understood{};
}

class parser {
public:
    parser(m_file& file, std::string_view text) : file_(file), scanner_(text) {}

    std::vector<m_function> parse_functions() {
        std::vector<m_function> functions;
        while (scanner_.skip_to_statement() && scanner_.take_word("function")) {
            helper_ = {};
            m_function function = parse_header();
            if (!functions.empty()) helper_ = function.name;
            function.where.helper = helper_;
            function.body = parse_body();
            functions.push_back(std::move(function));
        }
        return functions;
    }

    /// Reads operators of this precedence and above. They all group from the left.
    const term* parse_expression(int precedence = 0) {
        if (precedence > highest_precedence) return parse_unary();
        const term* left = parse_expression(precedence + 1);
        while (const std::optional<std::string_view> sign = take_operator(precedence)) {
            const term* const right = parse_expression(precedence + 1);
            left = make_call(*sign, {left, right});
        }
        return left;
    }

private:
    position here() const { return {scanner_.line(), helper_}; }

    void count_statement() {
        ++statement_count_;
        if (statement_count_ > term_limit) file_.refuse_size(here());
    }

    /// What follows the word `function`: `[a, b] = name(x, y)`.
    m_function parse_header() {
        count_statement();
        m_function function{.where = here()};
        try {
            function.results = scanner_.take("[") ? parse_words_until("]") : std::vector{parse_word()};
            require(scanner_.take("="));
            function.name = parse_word();
            if (scanner_.take("(")) function.parameters = parse_words_until(")");
        } catch (const not_understood&) {
            file_.refuse(function.where);
        }
        return function;
    }

    /// Reads up to the next function. A function's own `end` is optional, and is not kept.
    std::vector<statement> parse_body() {
        using enum statement::category;
        std::vector<statement> body;
        std::size_t open_blocks = 0;
        bool has_ended = false;
        bool blocks_are_known = true;  // an unknown statement may open or close one

        while (scanner_.skip_to_statement() && scanner_.peek_word() != "function") {
            count_statement();
            if (has_ended) file_.refuse({.line = scanner_.line()});
            const statement next = parse_statement();
            if (next.kind == unknown) blocks_are_known = false;
            if (next.kind == if_start || next.kind == for_start) ++open_blocks;
            if (next.kind == block_end && blocks_are_known) {
                has_ended = open_blocks == 0;
                if (has_ended) continue;
                --open_blocks;
            }
            body.push_back(next);
        }
        return body;
    }

    /// Where it is not understood, the rest of its line becomes one unknown statement.
    statement parse_statement() {
        using enum statement::category;
        statement parsed{.where = here()};
        nesting_ = 0;
        try {
            // The first statement of its block may follow `else` with no separator.
            if (scanner_.take_word("else")) return {else_start, parsed.where};

            if (scanner_.take_word("end")) {
                parsed.kind = block_end;
            } else if (scanner_.take_word("if")) {
                parsed.kind = if_start;
                parsed.value = parse_expression();
            } else {
                parsed.kind = scanner_.take_word("for") ? for_start : assignment;
                parsed.target = parse_name_and_subscripts();
                require(scanner_.take("="));
                parsed.value = parse_expression();
            }
            require(scanner_.next_is_one_of(";,\n"));
        } catch (const not_understood&) {
            parsed.kind = unknown;
            scanner_.skip_to_line_end();
        }
        return parsed;
    }

    std::optional<std::string_view> take_operator(int precedence) {
        for (const binary_operator& each : binary_operators) {
            if (each.precedence == precedence && scanner_.take(each.sign)) return each.sign;
        }
        return std::nullopt;
    }

    /// Every recursion of the grammar passes through here, so this is where its depth is counted.
    const term* parse_unary() {
        ++nesting_;
        if (nesting_ > nesting_limit) file_.refuse_size(here());

        const term* parsed = nullptr;
        if (scanner_.take("~")) {
            parsed = make_call("~", {parse_unary()});
        } else if (scanner_.take("-")) {
            parsed = negated(*parse_unary());
        } else {
            parsed = parse_primary();
            while (scanner_.take("'") || scanner_.take(".'")) parsed = make_call(heads::transpose, {parsed});
        }
        --nesting_;
        return parsed;
    }

    const term* negated(const term& operand) {
        if (!operand.value.is_scalar()) return make_call("-", {&operand});
        return make_constant(matrix::scalar(-operand.value.values[0]));
    }

    const term* parse_primary() {
        if (scanner_.take("[")) return make_constant(parse_matrix());
        if (scanner_.take("{")) return make_call(heads::cell_literal, parse_operands_until("}"));
        if (scanner_.take("(")) {
            const term* const inner = parse_expression();
            require(scanner_.take(")"));
            return inner;
        }
        if (scanner_.next_is_one_of("0123456789.")) return make_constant(matrix::scalar(parse_number()));
        if (scanner_.next_is_one_of("@'")) {
            const std::optional<std::string_view> marked_name = scanner_.take_handle_or_text();
            require(marked_name.has_value());
            return file_.make_name(*marked_name, here());
        }
        return parse_name_and_subscripts();
    }

    /// `a`, `a(i, j)` or `a{i, j}`.
    const term* parse_name_and_subscripts() {
        const std::string_view word = parse_word();
        if (scanner_.take("(")) return make_call(word, parse_operands_until(")"));

        const term* const name = file_.make_name(word, here());
        if (!scanner_.take("{")) return name;
        std::vector<const term*> operands = parse_operands_until("}");
        operands.insert(operands.begin(), name);
        return make_call(heads::cell_item, std::move(operands));
    }

    std::vector<const term*> parse_operands_until(std::string_view closer) {
        std::vector<const term*> operands;
        if (scanner_.take(closer)) return operands;
        do {
            const bool means_all = scanner_.take(":");
            operands.push_back(means_all ? file_.make_name(":", here()) : parse_expression());
        } while (scanner_.take(","));
        require(scanner_.take(closer));
        return operands;
    }

    std::vector<std::string_view> parse_words_until(std::string_view closer) {
        std::vector<std::string_view> words;
        while (!scanner_.take(closer)) {
            require(words.size() < layer_limit);
            words.push_back(scanner_.take("~") ? "~" : parse_word());
            scanner_.take(",");
        }
        return words;
    }

    std::string_view parse_word() {
        const std::string_view word = scanner_.peek_word();
        require(!word.empty() && word.size() <= word_length_limit);

        // genFunction calls its delay lines tapdelay1, tapdelay2 and so on. Such a file could not be read in any case,
        // so the name only chooses the more helpful refusal.
        if (word.starts_with("tapdelay")) refuse_delays(file_.place(here()));
        scanner_.take(word);
        return word;
    }

    /// What follows an opening square bracket. Only plain numbers may stand in a matrix.
    matrix parse_matrix() {
        matrix parsed;
        while (true) {
            const std::size_t columns = parse_row(parsed.values);
            if (columns > 0) {
                require(parsed.rows == 0 || columns == parsed.columns);
                parsed.columns = columns;
                ++parsed.rows;
            }
            if (scanner_.take("]")) return parsed;
            require(!scanner_.is_at_end());
            if (!scanner_.take(";")) scanner_.skip_to_next_line();
        }
    }

    /// Appends one row's numbers, and returns how many it has.
    std::size_t parse_row(std::vector<double>& values) {
        const std::size_t size_before = values.size();
        while (!scanner_.next_is_one_of(";]\n")) {
            values.push_back(parse_number());
            require(scanner_.touches_one_of(" \t\r\n,;]%"));
            scanner_.take(",");
        }
        return values.size() - size_before;
    }

    double parse_number() {
        ++number_count_;
        if (number_count_ > value_limit) {
            throw error(
                fmt::format("{}: the file holds more than the limit of {} numbers", file_.place(here()), value_limit));
        }
        const std::optional<double> number = scanner_.take_number();
        require(number.has_value());
        return *number;
    }

    const term* make_constant(matrix value) { return file_.make_constant(std::move(value), here()); }

    const term* make_call(std::string_view head, std::vector<const term*> operands) {
        const term* const call = file_.make_call(head, std::move(operands), here());
        if (call->depth > written_depth_limit) file_.refuse_size(here());
        return call;
    }

    m_file& file_;
    m_scanner scanner_;
    std::string_view helper_;  ///< the function being read, unless that is the main one
    std::size_t nesting_ = 0;
    std::size_t statement_count_ = 0;
    std::size_t number_count_ = 0;
};

}  // namespace

std::vector<m_function> parse_functions(m_file& file) {
    std::vector<m_function> functions = parser(file, file.text()).parse_functions();
    if (functions.empty()) {
        throw error(file.name() + ": does not begin with a function, so it is not what genFunction writes",
                    "in MATLAB, run genFunction(net, 'net.m')");
    }
    return functions;
}

const term* parse_expression(m_file& file, std::string_view text) { return parser(file, text).parse_expression(); }

}  // namespace netbake::generator::matlab
