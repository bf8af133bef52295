#include "predictions/prediction_writer.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <limits>
#include <system_error>

#include <csv.h>
#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/output_names.hpp"
#include "support/error.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// Like `printable`, but tabs and line feeds stay, since CSV can quote them.
std::string printable_in_csv(std::string_view name) {
    std::string text;
    for (;;) {
        const std::size_t end = name.find_first_of("\t\n");
        text += printable(name.substr(0, end));
        if (end == std::string_view::npos) return text;
        text += name[end];
        name.remove_prefix(end + 1);
    }
}

/// Whether a spreadsheet would run the text. A sign by itself is harmless, and so is one before a number.
bool is_formula(std::string_view text) {
    text = trimmed(text);
    if (text.size() < 2) return false;
    if (text.front() != '+' && text.front() != '-') return text.find_first_of("=@\n") == 0;
    std::string after_sign(text.substr(1));
    std::ranges::replace(after_sign, ',', '.');
    return after_sign.starts_with('-') || !to_number<double>(after_sign);
}

/// A name or a label as a cell that a terminal and a spreadsheet both take for text.
std::string csv_cell(std::string_view name) {
    std::string text = printable_in_csv(name);
    if (is_formula(text)) text.insert(text.begin(), '\'');
    const bool needs_quotes = text.find_first_of(",;\"\t\n") != std::string::npos || trimmed(text) != text;
    if (!needs_quotes) return text;

    const std::size_t quoted_size = csv_write(nullptr, 0, text.data(), text.size());
    std::string quoted(quoted_size, '"');
    csv_write(quoted.data(), quoted.size(), text.data(), text.size());
    return quoted;
}

}  // namespace

/// What stands around the cells. In both formats, commas stand between them.
struct prediction_writer::notation {
    std::string (*quote)(std::string_view);
    std::string_view before_names;
    std::string_view after_names;
    std::string_view before_first_row;
    std::string_view before_later_row;
    std::string_view after_row;
    std::string_view ending;
    std::string_view no_number;
    std::string_view no_label;
    bool has_infinity;
};

const prediction_writer::notation& prediction_writer::notation_of(prediction_format format) {
    static constexpr notation csv{.quote = csv_cell,
                                  .before_names = "",
                                  .after_names = "\n",
                                  .before_first_row = "",
                                  .before_later_row = "",
                                  .after_row = "\n",
                                  .ending = "",
                                  .no_number = "NaN",
                                  .no_label = "",
                                  .has_infinity = true};
    static constexpr notation json{.quote = json_text::string_literal,
                                   .before_names = "{\"columns\": [",
                                   .after_names = "], \"rows\": [",
                                   .before_first_row = "\n[",
                                   .before_later_row = ",\n[",
                                   .after_row = "]",
                                   .ending = "\n]}\n",
                                   .no_number = "null",
                                   .no_label = "null",
                                   .has_infinity = false};
    return format == prediction_format::csv ? csv : json;
}

prediction_writer::prediction_writer(const model& known, prediction_format format, std::FILE* out)
    : notation_(notation_of(format)),
      out_(out),
      unknown_outputs_(known.network.output_count(), std::numeric_limits<double>::quiet_NaN()) {
    if (known.is_classifier()) {
        for (const std::string& label : known.outputs.front().categories) labels_.push_back(notation_.quote(label));
    }
    std::vector<std::string> names = prediction_column_names(known);
    for (std::string& name : names) name = notation_.quote(name);
    text_ = fmt::format("{}{}{}", notation_.before_names, fmt::join(names, ","), notation_.after_names);
}

void prediction_writer::write(const std::vector<bool>& has_outputs, std::span<const double> outputs) {
    const std::size_t width = unknown_outputs_.size();
    for (const bool is_known : has_outputs) {
        if (is_known) {
            append_row(outputs.first(width));
            outputs = outputs.subspan(width);
        } else {
            append_row(unknown_outputs_);
        }
    }
    flush();
}

void prediction_writer::finish() {
    text_ += notation_.ending;
    flush();
}

std::string_view prediction_writer::no_number() const { return notation_.no_number; }

void prediction_writer::append_row(std::span<const double> outputs) {
    text_ += is_first_row_ ? notation_.before_first_row : notation_.before_later_row;
    is_first_row_ = false;
    for (std::size_t k = 0; k < outputs.size(); ++k) {
        if (k > 0) text_ += ',';
        append_number(outputs[k]);
    }
    if (!labels_.empty()) append_label(outputs);
    text_ += notation_.after_row;
}

/// Writes the shortest text that reads back as the same double.
void prediction_writer::append_number(double value) {
    if (std::isnan(value) || (std::isinf(value) && !notation_.has_infinity)) {
        text_ += notation_.no_number;
        return;
    }
    std::array<char, 32> digits;  // the longest, such as -2.2250738585072014e-308, have 24 characters
    const char* const end = fmt::format_to(digits.data(), FMT_COMPILE("{}"), value);
    text_.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

void prediction_writer::append_label(std::span<const double> outputs) {
    text_ += ',';
    if (std::ranges::any_of(outputs, [](double value) { return std::isnan(value); })) {
        text_ += notation_.no_label;
        return;
    }
    const auto largest = std::ranges::max_element(outputs);
    text_ += labels_.at(static_cast<std::size_t>(largest - outputs.begin()));
}

void prediction_writer::flush() {
    const bool is_written = std::fwrite(text_.data(), 1, text_.size(), out_) == text_.size();
    if (!is_written || std::fflush(out_) != 0) {
        throw error("cannot write the predictions: " + std::generic_category().message(errno),
                    "what was written is incomplete; check that there is room for the output");
    }
    text_.clear();
}

}  // namespace netbake::generator
