/// Reads the .m file that genFunction writes. It takes the formula of each output apart from the outside in, into the
/// toolbox's steps. A step is known by what it computes and not by the name of its helper function, so an edited helper
/// cannot pass for the standard one.

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "matlab/m_expansion.hpp"
#include "matlab/m_parser.hpp"
#include "matlab/m_patterns.hpp"
#include "matlab/matlab.hpp"
#include "matlab/network_builder.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator::matlab {
namespace {

/// The first whole number in the text, or 0.
std::size_t first_number_in(std::string_view text) {
    constexpr std::string_view digits = "0123456789";
    text.remove_prefix(std::min(text.find_first_of(digits), text.size()));
    return to_number<std::size_t>(text.substr(0, text.find_first_not_of(digits))).value_or(0);
}

/// Each input's size by its index, from help lines that end like "4xQ matrix, input #1" or "Qx4 matrix, input #1".
std::map<std::size_t, std::size_t> input_widths_in_help(std::string_view text) {
    constexpr std::string_view mark = " matrix, input #";
    constexpr std::size_t longest_input_number = 4;

    std::map<std::size_t, std::size_t> widths;
    for (std::size_t at = text.find(mark); at != std::string_view::npos; at = text.find(mark)) {
        const std::string_view before = text.substr(0, at);
        const std::string_view shape = before.substr(before.find_last_of(" \n") + 1);
        text.remove_prefix(at + mark.size());

        const std::size_t input_number = first_number_in(text.substr(0, longest_input_number));
        const std::size_t width = first_number_in(shape);
        if (input_number > 0 && width > 0) widths.emplace(input_number - 1, width);
    }
    return widths;
}

/// The ranges that mapminmax was fitted to, or none where its settings do not tell them all.
std::vector<value_range> ranges_of_mapminmax(const scaling_settings& settings) {
    // The file holds ymin but not ymax, which is 1 wherever ymin has one of its usual values.
    constexpr double ymax = 1;
    if (!settings.shift.equals(-1) && !settings.shift.equals(0)) return {};
    const double ymin = settings.shift.values[0];
    const std::vector<double>& lows = settings.offset.values;
    const std::vector<double>& gains = settings.gain.values;
    if (lows.size() != gains.size()) return {};

    std::vector<value_range> ranges;
    std::size_t unchanged_count = 0;
    for (std::size_t i = 0; i < lows.size(); ++i) {
        ranges.push_back({lows[i], lows[i] + (ymax - ymin) / gains[i]});
        if (lows[i] == ymin && gains[i] == 1) ++unchanged_count;
    }

    // mapminmax passes a constant input on unchanged. So beside inputs that it scales, one that it does not may have
    // had any value.
    const bool may_hide_a_constant = unchanged_count > 0 && unchanged_count < ranges.size();
    if (may_hide_a_constant) return {};
    return ranges;
}

const term& without_transpose(const term* found) {
    return found->calls(heads::transpose, 1) ? *found->operands[0] : *found;
}

/// Whether the term may be the number of samples. It only says how many equal columns are made. Any other number of
/// them would stop MATLAB or repeat its results, and could not change them.
bool counts_samples(const term& found) {
    return found.value.equals(1) || (found.calls("size", 2) && !found.operands[0]->is_constant());
}

/// Where to report a fault in a step's settings. A helper serves several steps, so its own line says little.
position position_of_settings(const term& setting, const term& step) {
    return step.where.helper.empty() ? step.where : setting.where;
}

/// How many values the user of a term expects, where that is known. It is all that tells the size of most inputs.
using expected_width = std::optional<std::size_t>;

/// Each `as_...` member builds the term if its outermost step is of that kind, and otherwise gives nothing.
class function_reader {
public:
    explicit function_reader(m_file& file)
        : file_(file), patterns_(file), widths_in_help_(input_widths_in_help(file.text())) {}

    model read() && {
        const std::vector<m_function> functions = parse_functions(file_);
        std::vector<wire> outputs;
        for (const term* const output : expand_outputs(file_, functions))
            outputs.push_back(translate(without_transpose(output), std::nullopt));

        // An input that no output reads still has its place in a row.
        const std::string place = file_.place(functions.front().where);
        for (const auto& [index, width] : widths_in_help_) builder_.input(index, width, place);
        return std::move(builder_).finish(outputs, place);
    }

private:
    /// Builds a term once, however many steps read it.
    const wire& translate(const term& found, expected_width width) {
        if (wires_.contains(&found)) return wires_.at(&found);

        std::optional<wire> built = as_input(found, width);
        if (!built) built = as_transfer(found, width);
        if (!built) built = as_scaling(found, width);
        if (!built) built = as_kept_rows(found);
        if (!built) built = as_restored_rows(found);
        if (!built) built = as_weighted_sum(found);
        if (!built) file_.refuse(found.where);
        return wires_.emplace(&found, *std::move(built)).first->second;
    }

    /// Every step works on samples in columns, so an input that has them in rows is transposed first.
    std::optional<wire> as_input(const term& found, expected_width width) {
        const term& input = without_transpose(&found);
        if (!input.is_input()) return std::nullopt;
        const std::size_t index = input.input_index;

        const bool is_transposed = &input != &found;
        is_transposed_.try_emplace(index, is_transposed);
        if (is_transposed_.at(index) != is_transposed) file_.refuse(found.where);

        if (width) return builder_.input(index, *width, place_of(found));
        if (widths_in_help_.contains(index)) return builder_.input(index, widths_in_help_.at(index), place_of(found));
        throw error(fmt::format("{}: the size of input {} was only in the help comment, which no longer has it",
                                place_of(found), index + 1),
                    fmt::format("put back a line such as: % x = 4xQ matrix, input #{}", index + 1));
    }

    std::optional<wire> as_transfer(const term& found, expected_width width) {
        const std::optional<transfer_call> transfer = patterns_.match_transfer(found);
        if (!transfer) return std::nullopt;
        return builder_.transfer(translate(*transfer->net_input, width), transfer->name, place_of(found));
    }

    /// mapminmax or mapstd, applied or reversed.
    std::optional<wire> as_scaling(const term& found, expected_width width) {
        const std::optional<bindings> applied = patterns_.match(found, "(x - o) .* g + s");
        const std::optional<bindings> matched = applied ? applied : patterns_.match(found, "(x - s) ./ g + o");
        if (!matched) return std::nullopt;
        const bindings& letters = *matched;

        const scaling_settings settings{.offset = constant(letters['o'], found),
                                        .gain = constant(letters['g'], found),
                                        .shift = constant(letters['s'], found)};
        const wire& x = translate(letters['x'], width);
        const std::string place = file_.place(position_of_settings(letters['g'], found));
        if (!applied) return builder_.unscale(x, settings, place);

        // Both functions have this formula, and only the name says that the settings came from a range. No result
        // depends on the name.
        const term& operand = without_transpose(&letters['x']);
        if (operand.is_input() && found.where.helper == "mapminmax_apply")
            builder_.set_ranges(operand.input_index, ranges_of_mapminmax(settings));
        return builder_.scale(x, settings, place);
    }

    /// removeconstantrows on an input: `x(k, :)`.
    std::optional<wire> as_kept_rows(const term& found) {
        const std::optional<bindings> matched = patterns_.match(found, "part(x, k, :)");
        if (!matched) return std::nullopt;
        const bindings& letters = *matched;

        const matrix& kept = constant(letters['k'], found);
        const wire& x = translate(letters['x'], std::nullopt);
        return builder_.keep_rows(x, kept, file_.place(position_of_settings(letters['k'], found)));
    }

    /// removeconstantrows reversed on an output: `b = nan(w, q); b(k, :) = y; b(r, :) = c`.
    std::optional<wire> as_restored_rows(const term& found) {
        constexpr std::string_view pattern = "with(with(b, k, :, y), r, :, c)";
        std::optional<bindings> matched = patterns_.match(found, pattern, {{'b', "nan(w, q)"}});
        if (!matched) matched = patterns_.match(found, pattern, {{'b', "nan(w, q, 'like', y)"}});
        if (!matched) return std::nullopt;
        const bindings& letters = *matched;

        const matrix& kept = constant(letters['k'], found);
        const matrix& removed = constant(letters['r'], found);
        const auto row_count = static_cast<double>(kept.values.size() + removed.values.size());
        if (!letters['w'].value.equals(row_count) || !counts_samples(letters['q'])) file_.refuse(found.where);

        const matrix& constants = constant_for_each_sample(letters['c'], found);
        const wire& y = translate(letters['y'], kept.values.size());
        const std::string place = file_.place(position_of_settings(letters['k'], found));
        return builder_.restore_rows(y, kept, removed, constants, place);
    }

    /// A layer's net input: a sum of products `W * x`, and at most one bias.
    std::optional<wire> as_weighted_sum(const term& found) {
        std::vector<weighted_wire> products;
        const matrix* bias = nullptr;
        for (const term* const summand : summands_of(found)) {
            if (!summand->calls("*", 2)) {
                if (bias != nullptr) return std::nullopt;
                bias = &constant_for_each_sample(*summand, found);
                continue;
            }
            const matrix& weights = constant(*summand->operands[0], *summand);
            const wire& source = translate(*summand->operands[1], weights.columns);
            products.push_back({&weights, source});
            if (source.width() != weights.columns) break;  // the builder will say so
        }
        if (products.empty()) return std::nullopt;
        return builder_.weighted_sum(products, bias, place_of(found));
    }

    /// The terms of `a + b + c`, from left to right.
    static std::vector<const term*> summands_of(const term& sum) {
        std::vector<const term*> summands;
        const term* rest = &sum;
        while (rest->calls("+", 2)) {
            summands.push_back(rest->operands[1]);
            rest = rest->operands[0];
        }
        summands.push_back(rest);
        std::ranges::reverse(summands);
        return summands;
    }

    /// Refuses the step if its operand is no constant.
    const matrix& constant(const term& operand, const term& step) const {
        if (!operand.is_constant()) file_.refuse(step.where);
        return operand.value;
    }

    /// Likewise, but the constant may be repeated with repmat.
    const matrix& constant_for_each_sample(const term& operand, const term& step) {
        const std::optional<bindings> repeated = patterns_.match(operand, "repmat(c, 1, q)");
        if (repeated && counts_samples((*repeated)['q'])) return constant((*repeated)['c'], step);
        return constant(operand, step);
    }

    std::string place_of(const term& found) const { return file_.place(found.where); }

    m_file& file_;
    pattern_matcher patterns_;
    std::map<std::size_t, std::size_t> widths_in_help_;  ///< by the index of the input
    std::map<std::size_t, bool> is_transposed_;          ///< likewise
    std::map<const term*, wire> wires_;                  ///< the terms that are built
    network_builder builder_;
};

}  // namespace

model parse_function(std::string_view text, const std::string& file_name) {
    m_file file(text, file_name);
    return function_reader(file).read();
}

}  // namespace netbake::generator::matlab
