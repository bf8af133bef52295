#include "matlab/m_syntax.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "matlab/matlab.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator::matlab {
namespace {

/// Terms are walked by recursion, so their depth bounds the stack. A layer with its transfer function written out is
/// about eight terms deep.
constexpr std::size_t depth_limit = 10 * layer_limit;

}  // namespace

m_file::m_file(std::string_view text, std::string file_name)
    : text_(without_byte_order_mark(text)), name_(std::move(file_name)) {}

const term* m_file::make_constant(matrix value, position where) {
    return keep({.kind = term::category::constant, .where = where, .value = std::move(value)});
}

const term* m_file::make_name(std::string_view head, position where) {
    return keep({.kind = term::category::name, .head = head, .where = where});
}

const term* m_file::make_call(std::string_view head, std::vector<const term*> operands, position where) {
    return keep({.kind = term::category::call, .head = head, .operands = std::move(operands), .where = where});
}

const term* m_file::make_input(std::size_t index, position where) {
    return keep({.kind = term::category::input, .where = where, .input_index = index});
}

const term* m_file::keep(term made) {
    for (const term* const operand : made.operands) made.depth = std::max(made.depth, operand->depth + 1);
    if (made.depth > depth_limit || terms_.size() >= term_limit) refuse_size(made.where);
    return &terms_.emplace_back(std::move(made));
}

std::string m_file::place(position where) const { return fmt::format("{}:{}", name_, where.line); }

void m_file::refuse(position where) const {
    std::string_view rest = text_;
    for (std::size_t line = 1; line < where.line; ++line) rest.remove_prefix(rest.find('\n') + 1);
    const std::string quoted_line = in_quotes(trimmed(first_line_of(rest)));

    if (where.helper.empty()) {
        throw error(fmt::format("{}: the statement {} is not understood", place(where), quoted_line),
                    "netbake reads the file as genFunction wrote it; undo any edit, and look for a cut-off end");
    }
    throw error(fmt::format("{}: {} has been edited, or is a function that netbake cannot bake: {}", place(where),
                            where.helper, quoted_line),
                "docs/matlab.md lists the functions that it takes");
}

void m_file::refuse_size(position where) const {
    throw error(fmt::format("{}: the code is past the limits of {} terms, {} layers and {} levels of nesting",
                            place(where), term_limit, layer_limit, nesting_limit));
}

}  // namespace netbake::generator::matlab
