#pragma once

/// The small part of MATLAB's language that genFunction writes.

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "matlab/matrix.hpp"

namespace netbake::generator::matlab {

/// Of a file's statements and terms, and of the work of following them.
inline constexpr std::size_t term_limit = 200'000;

struct position {
    std::size_t line = 1;
    std::string_view helper{};  ///< the function that holds the line, unless that is the file's first
};

/// An expression. An operator is a call of its sign; `a{i}` calls "{}" with a and i, and `{a}` calls "{".
struct term {
    enum class kind { constant, name, call, input };

    kind is = kind::name;
    std::string_view head{};  ///< a name keeps its fields (a.b), a text its quotes, and a handle its @
    std::vector<const term*> operands{};
    position where{};
    matrix value{};         ///< of a constant
    std::size_t index = 0;  ///< of an input
    std::size_t depth = 0;

    bool calls(std::string_view name, std::size_t count) const {
        return is == kind::call && head == name && operands.size() == count;
    }
};

struct statement {
    enum class kind { assign, branch, otherwise, loop, end, unknown };

    kind is = kind::unknown;
    position where{};
    const term* target = nullptr;
    const term* value = nullptr;
};

struct m_function {
    std::string_view name{};
    position where{};
    std::vector<std::string_view> parameters{}, results{};
    std::vector<statement> body{};
};

/// A file's functions, and the owner of all terms. The text must outlive it.
class m_file {
public:
    /// A statement that cannot be parsed is kept as unknown, because its function may never be called.
    m_file(std::string_view text, std::string file_name);

    const std::vector<m_function>& functions() const { return functions_; }

    const term* keep(term made);
    const term* parse_formula(std::string_view formula);

    /// "net.m:12"
    std::string place(position where) const;
    [[noreturn]] void refuse(position where) const;
    [[noreturn]] void refuse_size(position where) const;

private:
    std::string_view text_;
    std::string name_;
    std::deque<term> terms_;
    std::vector<m_function> functions_;
};

}  // namespace netbake::generator::matlab
