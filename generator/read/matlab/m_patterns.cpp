#include "matlab/m_patterns.hpp"

#include <array>

#include "matlab/m_parser.hpp"
#include "support/choices.hpp"
#include "support/text.hpp"

namespace netbake::generator::matlab {
namespace {

/// The transfer functions that take each neuron's net input n alone. purelin needs no pattern, as it expands to n.
constexpr auto elementwise_transfers = std::to_array<named<std::string_view>>({
    {"tansig", "2 ./ (1 + exp(-2 * n)) - 1"},
    {"tansig", "tanh(n)"},
    {"logsig", "1 ./ (1 + exp(-n))"},
    {"satlin", "max(0, min(1, n))"},
    {"satlins", "max(-1, min(1, n))"},
    {"tribas", "max(0, 1 - abs(n))"},
    {"poslin", "max(0, n)"},
    {"elliotsig", "n ./ (1 + abs(n))"},
    {"elliot2sig", "sign(n) .* (n .* n) ./ (1 + n .* n)"},
    {"radbas", "exp(-(n .* n))"},
});

/// Whether the term fits the pattern, given the letters that are bound so far. It binds further ones as it goes.
bool fits(const term& found, const term& pattern, bindings& letters) {
    const bool is_letter_alone = pattern.is_name() && pattern.head.size() == 1 && is_letter(pattern.head[0]);
    if (is_letter_alone) return letters.bind(pattern.head[0], found);

    if (found.kind != pattern.kind || found.head != pattern.head) return false;
    if (found.value.values != pattern.value.values) return false;
    if (found.operands.size() != pattern.operands.size()) return false;
    for (std::size_t i = 0; i < pattern.operands.size(); ++i) {
        if (!fits(*found.operands[i], *pattern.operands[i], letters)) return false;
    }
    return true;
}

}  // namespace

std::optional<bindings> pattern_matcher::match(const term& found, std::string_view pattern,
                                               std::initializer_list<letter_pattern> conditions) {
    bindings letters;
    if (!fits(found, parsed(pattern), letters)) return std::nullopt;
    for (const letter_pattern& condition : conditions) {
        if (!fits(letters[condition.letter], parsed(condition.pattern), letters)) return std::nullopt;
    }
    return letters;
}

std::optional<transfer_call> pattern_matcher::match_transfer(const term& found) {
    for (const auto& [name, pattern] : elementwise_transfers) {
        std::optional<bindings> letters = match(found, pattern);
        // MATLAB's max and min drop a NaN, so a helper that uses them ends by putting it back.
        if (!letters) letters = match(found, "with(a, isnan(n), nan)", {{'a', pattern}});
        if (letters) return transfer_call{name, &(*letters)['n']};
    }

    // In both of these, one value of e is exp(0). So the sum s is at least 1, and the guard against 0 changes nothing.
    const std::optional<bindings> softmax =
        match(found, "e ./ with(s, s == 0, 1)", {{'s', "sum(e, 1)"}, {'e', "exp(n - max(n, [], 1))"}});
    if (softmax) return transfer_call{"softmax", &(*softmax)['n']};

    const std::optional<bindings> radbasn =
        match(found, "with(e ./ s, :, s == 0, 0)",
              {{'s', "sum(e, 1)"}, {'e', "exp(-n .* n + m .* m)"}, {'m', "min(abs(n), [], 1)"}});
    if (radbasn) return transfer_call{"radbasn", &(*radbasn)['n']};
    return std::nullopt;
}

const term& pattern_matcher::parsed(std::string_view pattern) {
    if (!parsed_patterns_.contains(pattern)) parsed_patterns_[pattern] = parse_expression(file_, pattern);
    return *parsed_patterns_[pattern];
}

}  // namespace netbake::generator::matlab
