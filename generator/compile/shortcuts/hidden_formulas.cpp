#include "shortcuts/hidden_formulas.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "model/functions.hpp"
#include "program/interpreter.hpp"

namespace netbake::generator {
namespace {

/// How many times the error of the full formulas is still counted as rounding.
constexpr double most_error_growth = 4;

/// For each step, whether its values reach only dense layers.
std::vector<bool> hidden_steps(const program& code) {
    std::vector<bool> is_hidden(code.steps.size(), true);
    is_hidden[code.output] = false;
    for (step_id id = code.steps.size(); id-- > 0;) {
        const step& reader = code.steps[id];
        const bool only_moves_values =
            std::holds_alternative<pick_step>(reader.kind) || std::holds_alternative<join_step>(reader.kind);
        if (std::holds_alternative<dense_step>(reader.kind) || (only_moves_values && is_hidden[id])) continue;
        for (const step_id operand : reader.operands) is_hidden[operand] = false;
    }
    return is_hidden;
}

formula* formula_of(step& each) {
    if (auto* const dense = std::get_if<dense_step>(&each.kind)) return &dense->activation;
    auto* const applied = std::get_if<apply_step>(&each.kind);
    return applied == nullptr ? nullptr : &applied->function;
}

/// Takes the hidden formulas that lose their tails, or else the others. Returns whether there were any.
bool take_hidden_formulas(program& code, bool lose_their_tails) {
    const std::vector<bool> is_hidden = hidden_steps(code);
    bool has_taken = false;
    for (step_id id = 0; id < code.steps.size(); ++id) {
        formula* const function = formula_of(code.steps[id]);
        if (function == nullptr || !is_hidden[id]) continue;
        const function_facts& facts = facts_of(function->function);
        if (facts.hidden_formula.empty() || facts.hidden_formula_loses_tail != lose_their_tails) continue;
        function->is_hidden = true;
        has_taken = true;
    }
    return has_taken;
}

/// The errors of one output. The geometric mean notices a loss on small values, which the largest error would hide.
struct output_error {
    double largest = 0;
    double geometric_mean = 0;
};

std::vector<output_error> errors_of(const program& code, std::span<const double> rows, std::span<const double> exact) {
    const std::vector<double> outputs = run(code, rows);
    const std::size_t width = code.output_count();
    const std::size_t row_count = exact.size() / width;
    std::vector<output_error> errors(width);
    for (std::size_t k = 0; k < width; ++k) {
        double logarithms = 0;
        for (std::size_t at = k; at < exact.size(); at += width) {
            // No float can promise less than this, though it may be exact by chance.
            const double least = std::max<double>(std::abs(exact[at]) * std::numeric_limits<float>::epsilon() / 2,
                                                  std::numeric_limits<float>::min());
            const double error = std::max(std::abs(outputs[at] - exact[at]), least);
            errors[k].largest = std::max(errors[k].largest, error);
            logarithms += std::log(error);
        }
        errors[k].geometric_mean = std::exp(logarithms / static_cast<double>(row_count));
    }
    return errors;
}

}  // namespace

program with_hidden_formulas(program code, const graph& reference, std::span<const double> typical_rows) {
    if (code.arithmetic != precision::f32 || code.integers) return code;
    take_hidden_formulas(code, false);
    program quicker = code;
    if (typical_rows.empty() || !take_hidden_formulas(quicker, true)) return code;

    const std::vector<double> exact = evaluate(reference, typical_rows);
    const auto is_harmless = [](output_error with, output_error without) {
        return with.largest <= most_error_growth * without.largest &&
               with.geometric_mean <= most_error_growth * without.geometric_mean;
    };
    const bool does_no_harm =
        std::ranges::equal(errors_of(quicker, typical_rows, exact), errors_of(code, typical_rows, exact), is_harmless);
    return does_no_harm ? std::move(quicker) : std::move(code);
}

}  // namespace netbake::generator
