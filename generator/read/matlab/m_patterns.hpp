#pragma once

/// Recognises expanded formulas by their structure. Nothing is evaluated, and no helper's name is looked at.
///
/// A pattern is a MATLAB expression in which a lone letter stands for any term, the same one each time that it appears.
/// Every other name, operator and number must be matched exactly, so a formula that matches is the pattern's formula.

#include <initializer_list>
#include <map>
#include <optional>
#include <string_view>

#include "matlab/m_syntax.hpp"

namespace netbake::generator::matlab {

/// The term that each letter of a pattern stands for.
class bindings {
public:
    /// The letter must be one that was matched.
    const term& operator[](char letter) const { return *terms_.at(letter); }

    /// Binds a free letter. Returns whether the letter now stands for this term.
    bool bind(char letter, const term& found) { return terms_.try_emplace(letter, &found).first->second == &found; }

private:
    std::map<char, const term*> terms_;
};

/// A further condition on a match: what the letter stands for must fit this pattern too.
struct letter_pattern {
    char letter;
    std::string_view pattern;
};

/// A transfer function, applied to a term.
struct transfer_call {
    std::string_view name;  ///< the toolbox's
    const term* net_input;
};

class pattern_matcher {
public:
    /// The file keeps the terms of the patterns.
    explicit pattern_matcher(m_file& file) : file_(file) {}

    /// The patterns must be string literals. Each condition names a letter of the pattern or of an earlier condition.
    std::optional<bindings> match(const term& found, std::string_view pattern,
                                  std::initializer_list<letter_pattern> conditions = {});

    /// Which transfer function is the outermost step of the term, if any is.
    std::optional<transfer_call> match_transfer(const term& found);

private:
    const term& parsed(std::string_view pattern);

    m_file& file_;
    std::map<std::string_view, const term*> parsed_patterns_;
};

}  // namespace netbake::generator::matlab
