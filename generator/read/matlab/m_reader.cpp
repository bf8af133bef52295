/// Finds the toolbox's steps in the formula of each output. A step is known by what it computes and not by the name
/// of its helper function, so an edited helper cannot pass for the standard one.

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "matlab/m_expansion.hpp"
#include "matlab/matlab.hpp"
#include "matlab/network_builder.hpp"
#include "support/choices.hpp"

namespace netbake::generator::matlab {
namespace {

/// In a pattern, a lone letter stands for any term, the same one each time.
constexpr auto transfer_patterns = std::to_array<named<std::string_view>>({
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

class bindings {
public:
    const term& operator[](char letter) const { return *terms_[static_cast<std::size_t>(letter - 'a')]; }

    bool unify(const term& pattern, const term& found) {
        if (pattern.is == term::kind::name && pattern.head.size() == 1 && pattern.head != ":") {
            const term*& bound = terms_[static_cast<std::size_t>(pattern.head[0] - 'a')];
            if (bound == nullptr) bound = &found;
            return bound == &found;
        }
        return pattern.is == found.is && pattern.head == found.head && pattern.value.values == found.value.values &&
               std::ranges::equal(pattern.operands, found.operands,
                                  [&](const term* a, const term* b) { return unify(*a, *b); });
    }

private:
    std::array<const term*, 26> terms_{};
};

/// Each input's size, from help lines that end like "4xQ matrix, input #1" or "Qx4 matrix, input #1".
std::map<std::size_t, std::size_t> widths_in_help(std::string_view text) {
    constexpr std::string_view mark = " matrix, input #", digits = "0123456789";
    const auto first_number = [&](std::string_view part) {
        part.remove_prefix(std::min(part.find_first_of(digits), part.size()));
        return to_number<std::size_t>(part.substr(0, part.find_first_not_of(digits))).value_or(0);
    };
    std::map<std::size_t, std::size_t> widths;
    for (std::size_t at = text.find(mark); at != text.npos; at = text.find(mark)) {
        const std::string_view before = text.substr(0, at);
        text.remove_prefix(at + mark.size());
        const std::size_t number = first_number(text.substr(0, 4));
        const std::size_t width = first_number(before.substr(before.find_last_of(" \n") + 1));
        if (number > 0 && width > 0) widths.emplace(number - 1, width);
    }
    return widths;
}

/// The file does not hold the top of the scaled range, which is 1 wherever the bottom is a usual one. A constant
/// input is passed on unchanged, so beside inputs that are scaled, one that is not tells nothing of its range.
std::vector<value_range> ranges_of(scaling_settings settings) {
    const std::vector<double>&lows = settings.offset.values, &gains = settings.gain.values;
    if ((!settings.shift.is(-1) && !settings.shift.is(0)) || lows.size() != gains.size()) return {};
    const double bottom = settings.shift.values[0];
    std::vector<value_range> ranges;
    std::size_t unchanged = 0;
    for (std::size_t i = 0; i < lows.size(); ++i) {
        ranges.push_back({lows[i], lows[i] + (1 - bottom) / gains[i]});
        if (lows[i] == bottom && gains[i] == 1) ++unchanged;
    }
    if (unchanged > 0 && unchanged < ranges.size()) return {};
    return ranges;
}

class function_reader {
public:
    function_reader(std::string_view text, const std::string& file_name)
        : file_(text, file_name), help_widths_(widths_in_help(text)) {}

    model read() && {
        std::vector<wire> outputs;
        for (const term* const output : expand_outputs(file_))
            outputs.push_back(translate(output->calls("'", 1) ? *output->operands[0] : *output, 0));
        const std::string place = file_.place(file_.functions().front().where);
        for (const auto& [index, width] : help_widths_) builder_.input(index, width, place);
        return std::move(builder_).finish(outputs, place);
    }

private:
    bool extend(bindings& known, const term& found, std::string_view pattern) {
        const term*& parsed = patterns_[pattern];
        if (parsed == nullptr) parsed = file_.parse_formula(pattern);
        return known.unify(*parsed, found);
    }

    std::optional<bindings> match(const term& found, std::string_view pattern) {
        bindings known;
        return extend(known, found, pattern) ? std::optional(known) : std::nullopt;
    }

    /// The input that the term is, with its samples in rows or in columns.
    static const term* input_of(const term& found) {
        const term& inner = found.calls("'", 1) ? *found.operands[0] : found;
        return inner.is == term::kind::input ? &inner : nullptr;
    }

    const matrix& constant(const term& found, const term& user) const {
        if (found.is != term::kind::constant) file_.refuse(user.where);
        return found.value;
    }

    static bool counts_samples(const term& found) {
        return found.value.is(1) || (found.calls("size", 2) && found.operands[0]->is != term::kind::constant);
    }

    /// A constant, which may be repeated for each sample.
    const matrix& repeated(const term& found, const term& user) {
        const auto m = match(found, "repmat(c, 1, q)");
        return constant(m && counts_samples((*m)['q']) ? (*m)['c'] : found, user);
    }

    /// `width` is what the reader of the values expects, or 0. It is all that tells the size of most inputs.
    const wire& translate(const term& found, std::size_t width) {
        if (const auto known = wires_.find(&found); known != wires_.end()) return known->second;
        for (const auto step : {&function_reader::as_input, &function_reader::as_transfer, &function_reader::as_scaling,
                                &function_reader::as_row_choice, &function_reader::as_layer}) {
            if (auto made = (this->*step)(found, width)) return wires_[&found] = *std::move(made);
        }
        file_.refuse(found.where);
    }

    std::optional<wire> as_input(const term& found, std::size_t width) {
        const term* const input = input_of(found);
        if (input == nullptr) return std::nullopt;
        const bool is_in_rows = input != &found;
        if (samples_in_rows_.emplace(input->index, is_in_rows).first->second != is_in_rows) file_.refuse(found.where);
        if (width == 0 && !help_widths_.contains(input->index)) {
            throw error(fmt::format("{}: the size of input {} was only in the help comment, which no longer has it",
                                    file_.place(found.where), input->index + 1),
                        fmt::format("put back a line such as: % x = 4xQ matrix, input #{}", input->index + 1));
        }
        return builder_.input(input->index, width > 0 ? width : help_widths_[input->index], file_.place(found.where));
    }

    /// The function's name and its net input, or null.
    std::pair<std::string_view, const term*> find_transfer(const term& found) {
        const auto keeps_nan = match(found, "with(a, isnan(n), nan)");
        for (const auto& [name, pattern] : transfer_patterns) {
            bindings known = keeps_nan.value_or(bindings{});
            if (extend(known, keeps_nan ? known['a'] : found, pattern)) return {name, &known['n']};
        }
        if (auto m = match(found, "e ./ with(s, s == 0, 1)");
            m && extend(*m, (*m)['s'], "sum(e, 1)") && extend(*m, (*m)['e'], "exp(n - max(n, [], 1))"))
            return {"softmax", &(*m)['n']};
        if (auto m = match(found, "with(e ./ s, :, s == 0, 0)"); m && extend(*m, (*m)['s'], "sum(e, 1)") &&
                                                                 extend(*m, (*m)['e'], "exp(-n .* n + m .* m)") &&
                                                                 extend(*m, (*m)['m'], "min(abs(n), [], 1)"))
            return {"radbasn", &(*m)['n']};
        return {};
    }

    std::optional<wire> as_transfer(const term& found, std::size_t width) {
        const auto [name, net_input] = find_transfer(found);
        if (net_input == nullptr) return std::nullopt;
        return builder_.transfer(translate(*net_input, width), name, file_.place(found.where));
    }

    std::optional<wire> as_scaling(const term& found, std::size_t width) {
        const auto forward = match(found, "(x - o) .* g + s");
        const auto m = forward ? forward : match(found, "(x - s) ./ g + o");
        if (!m) return std::nullopt;
        const scaling_settings settings{constant((*m)['o'], found), constant((*m)['g'], found),
                                        constant((*m)['s'], found)};
        const wire& x = translate((*m)['x'], width);
        const term* const input = input_of((*m)['x']);
        if (forward && input != nullptr && found.where.helper == "mapminmax_apply")
            builder_.set_ranges(input->index, ranges_of(settings));
        const std::string place = file_.place(settings_line((*m)['g'], found));
        return forward ? builder_.scale(x, settings, place) : builder_.unscale(x, settings, place);
    }

    /// A helper serves several steps, so there the line of a setting says more than its own.
    static position settings_line(const term& setting, const term& step) {
        return step.where.helper.empty() ? step.where : setting.where;
    }

    std::optional<wire> as_row_choice(const term& found, std::size_t /*width*/) {
        if (const auto m = match(found, "part(x, k, :)")) {
            const matrix& kept = constant((*m)['k'], found);
            return builder_.keep_rows(translate((*m)['x'], 0), kept, file_.place(settings_line((*m)['k'], found)));
        }
        auto m = match(found, "with(with(b, k, :, y), r, :, c)");
        if (!m) return std::nullopt;
        const matrix &kept = constant((*m)['k'], found), &removed = constant((*m)['r'], found);
        const term& blank = (*m)['b'];
        if (!(extend(*m, blank, "nan(w, q)") || extend(*m, blank, "nan(w, q, 'like', y)")) ||
            !counts_samples((*m)['q']) ||
            !(*m)['w'].value.is(static_cast<double>(kept.values.size() + removed.values.size())))
            file_.refuse(found.where);
        const matrix& constants = repeated((*m)['c'], found);
        return builder_.restore_rows(translate((*m)['y'], kept.values.size()), kept, removed, constants,
                                     file_.place(settings_line((*m)['k'], found)));
    }

    std::optional<wire> as_layer(const term& found, std::size_t /*width*/) {
        std::vector<const term*> summands;
        const term* rest = &found;
        for (; rest->calls("+", 2); rest = rest->operands[0]) summands.push_back(rest->operands[1]);
        summands.push_back(rest);
        std::ranges::reverse(summands);

        std::vector<weighted_wire> products;
        const matrix* bias = nullptr;
        for (const term* const summand : summands) {
            if (!summand->calls("*", 2)) {
                if (bias != nullptr) return std::nullopt;
                bias = &repeated(*summand, found);
                continue;
            }
            const matrix& weights = constant(*summand->operands[0], *summand);
            products.push_back({&weights, translate(*summand->operands[1], weights.columns)});
            if (products.back().from.width() != weights.columns) break;  // which the builder puts into words
        }
        if (products.empty()) return std::nullopt;
        return builder_.weighted_sum(products, bias, file_.place(found.where));
    }

    m_file file_;
    std::map<std::size_t, std::size_t> help_widths_;
    std::map<std::size_t, bool> samples_in_rows_;
    std::map<std::string_view, const term*> patterns_;
    std::map<const term*, wire> wires_;
    network_builder builder_;
};

}  // namespace

model parse_function(std::string_view text, const std::string& file_name) {
    return function_reader(text, file_name).read();
}

}  // namespace netbake::generator::matlab
