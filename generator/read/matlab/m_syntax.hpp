#pragma once

/// The syntax tree for the small part of MATLAB's language that genFunction writes.

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "matlab/matrix.hpp"

namespace netbake::generator::matlab {

/// The most statements in a file, the most terms, and the most steps of work in following them.
inline constexpr std::size_t term_limit = 200'000;

/// A place in the file.
struct position {
    std::size_t line = 1;
    std::string_view helper{};  ///< the function that holds the line, or empty in the file's main function
};

/// Syntax that is no call in MATLAB is stored as a call with one of these heads. An operator's head is its sign.
namespace heads {
inline constexpr std::string_view transpose = "'";
inline constexpr std::string_view cell_literal = "{";  ///< `{a}` has the operand a
inline constexpr std::string_view cell_item = "{}";    ///< `a{i}` has the operands a and i
}  // namespace heads

/// An expression. Terms never change, and one term may be an operand of many.
struct term {
    enum class category {
        constant,  ///< a number, or a matrix of numbers
        name,      ///< its head keeps any fields (a.b), a text's quotes or a handle's @
        call,      ///< of a function or an operator; before expansion, also a variable with subscripts
        input,     ///< one of the network's inputs; only expansion makes these
    };

    category kind = category::name;
    std::string_view head{};
    std::vector<const term*> operands{};
    position where{};
    matrix value{};               ///< of a constant, and otherwise empty
    std::size_t input_index = 0;  ///< of an input, from 0
    std::size_t depth = 0;        ///< the longest chain of operands below it

    bool is_constant() const { return kind == category::constant; }
    bool is_name() const { return kind == category::name; }
    bool is_call() const { return kind == category::call; }
    bool is_input() const { return kind == category::input; }

    bool calls(std::string_view name, std::size_t operand_count) const {
        return is_call() && head == name && operands.size() == operand_count;
    }
};

/// A function's body is a flat list of these. A block runs from its `if` or `for` to its `end`.
struct statement {
    enum class category {
        assignment,  ///< target = value
        if_start,    ///< if value
        else_start,
        for_start,  ///< for target = value
        block_end,
        unknown,  ///< could not be parsed, which is an error only if its function is called
    };

    category kind = category::unknown;
    position where{};
    const term* target = nullptr;
    const term* value = nullptr;
};

struct m_function {
    std::string_view name{};
    position where{};
    std::vector<std::string_view> parameters{};  ///< one that is ignored is called "~"
    std::vector<std::string_view> results{};
    std::vector<statement> body{};
};

/// Owns the terms of one file, and words the errors about it. The text must outlive it.
class m_file {
public:
    m_file(std::string_view text, std::string file_name);

    std::string_view text() const { return text_; }
    const std::string& name() const { return name_; }

    /// Each makes a term that lives as long as the file does.
    const term* make_constant(matrix value, position where);
    const term* make_name(std::string_view head, position where);
    const term* make_call(std::string_view head, std::vector<const term*> operands, position where);
    const term* make_input(std::size_t index, position where);

    /// "net.m:12"
    std::string place(position where) const;

    /// Throws an error that quotes the line, as one that is not understood.
    [[noreturn]] void refuse(position where) const;

    /// Throws an error that states the limits on code.
    [[noreturn]] void refuse_size(position where) const;

private:
    const term* keep(term made);

    std::string_view text_;
    std::string name_;
    std::deque<term> terms_;  ///< a deque, because adding to it moves no term
};

}  // namespace netbake::generator::matlab
