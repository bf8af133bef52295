/// Writing a model's predictions as CSV or JSON, a block of rows at a time.

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <iterator>
#include <system_error>
#include <utility>

#include <csv.h>
#include <fmt/compile.h>
#include <fmt/format.h>

#include "model/output_names.hpp"
#include "support/json_text.hpp"
#include "support/name_matching.hpp"
#include "table/binding.hpp"
#include "table/json_predictions.hpp"
#include "table/rows.hpp"

namespace netbake::generator {
namespace tables {
namespace {

/// Like `printable`, but tabs and line feeds stay, since CSV can quote them.
std::string printable_in_quotes(std::string_view name) {
    std::string text;
    for (std::size_t end = 0; (end = name.find_first_of("\t\n")) != std::string_view::npos;
         name.remove_prefix(end + 1)) {
        text += printable(name.substr(0, end)) + name[end];
    }
    return text + printable(name);
}

/// A name or a label as a cell that a terminal and a spreadsheet both take for text.
std::string as_cell(std::string_view name) {
    std::string text = printable_in_quotes(name);
    const std::string_view start = trimmed(text);
    const bool is_formula = start.size() > 1 && start.find_first_of("=+-@\n") == 0 && !number_in(start);
    if (is_formula) text.insert(text.begin(), '\'');
    if (text.find_first_of(",;\"\t\n") == std::string::npos && trimmed(text) == text) return text;
    std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '"');
    csv_write(quoted.data(), quoted.size(), text.data(), text.size());
    return quoted;
}

/// What stands around the cells, which commas separate.
struct notation {
    std::string (*quote)(std::string_view);
    std::string_view before_names, after_names, before_first_row, before_row, after_row, ending;
    std::string_view no_number, no_label;
    bool has_infinity;
};

constexpr notation csv{as_cell, "", "\n", "", "", "\n", "", "NaN", "", true};
constexpr notation json{json_text::string_literal,
                        "{\"columns\": [",
                        "], \"rows\": [",
                        "\n[",
                        ",\n[",
                        "]",
                        "\n]}\n",
                        "null",
                        "null",
                        false};

class prediction_writer {
public:
    prediction_writer(const model& known, std::span<const column> inputs, std::FILE* out, const row_function& compute,
                      const notation& form)
        : network_(known.network),
          compute_(compute),
          inputs_(inputs),
          out_(out),
          form_(form),
          before_row_(form.before_first_row),
          text_(form.before_names) {
        for (const column& output : output_columns(known)) {
            for (const std::string& label : output.categories) {
                text_ += form.quote(std::string(class_column_prefix(known)) + label) + ',';
                labels_.push_back(form.quote(label));
            }
            text_ += form.quote(output.name) + ',';
        }
        text_.pop_back();
        text_ += form.after_names;
    }

    void add(std::span<const double> row, bool is_complete) {
        constexpr std::size_t block_rows = 1024;
        constexpr std::size_t block_values = std::size_t{1} << 17;
        if (is_complete) append_spread(inputs_, row, block_);
        is_complete_.push_back(is_complete);
        if (is_complete_.size() == block_rows || block_.size() >= block_values) flush("");
    }

    void finish() { flush(form_.ending); }

private:
    void flush(std::string_view ending) {
        const std::vector<double> outputs = block_.empty() ? std::vector<double>{}
                                            : compute_     ? compute_(block_)
                                                           : evaluate(network_, block_);
        const std::size_t width = network_.output_count();
        const std::vector<double> unknown(width, std::nan(""));
        const double* next = outputs.data();
        for (const bool is_complete : is_complete_) {
            append_row({is_complete ? next : unknown.data(), width});
            if (is_complete) next += width;
        }
        text_ += ending;
        if (std::fwrite(text_.data(), 1, text_.size(), out_) != text_.size() || std::fflush(out_) != 0) {
            throw error("cannot write the predictions: " + std::generic_category().message(errno),
                        "what was written is incomplete; check that there is room for the output");
        }
        text_.clear();
        block_.clear();
        is_complete_.clear();
    }

    void append_row(std::span<const double> outputs) {
        text_ += std::exchange(before_row_, form_.before_row);
        for (const double value : outputs) {
            if (std::isnan(value) || (std::isinf(value) && !form_.has_infinity)) {
                text_.append(form_.no_number) += ',';
            } else {
                fmt::format_to(std::back_inserter(text_), FMT_COMPILE("{},"), value);
            }
        }
        if (labels_.empty()) {
            text_.pop_back();
        } else if (const auto best = std::ranges::max_element(outputs); !std::isnan(*best)) {
            text_ += labels_.at(static_cast<std::size_t>(best - outputs.begin()));
        } else {
            text_ += form_.no_label;
        }
        text_ += form_.after_row;
    }

    const graph& network_;
    const row_function& compute_;
    std::span<const column> inputs_;
    std::FILE* out_;
    const notation& form_;
    std::string_view before_row_;
    std::vector<std::string> labels_;
    std::vector<double> block_;
    std::vector<bool> is_complete_;
    std::string text_;
};

std::vector<std::string> write_in(const notation& form, const model& known, const std::filesystem::path& table,
                                  std::FILE* out, const row_function& in_place_of_model) {
    table_reader reader(table);
    const binding bound = bind_columns(known, reader, std::nullopt);
    bound_reader rows(reader, bound);
    prediction_writer writer(known, bound.columns, out, in_place_of_model, form);
    incomplete_rows incomplete;
    while (reader.next()) {
        const auto row = rows.read();
        writer.add(row, incomplete.check(reader, bound.sources, row));
    }
    writer.finish();

    std::vector<std::string> notes = reader.shape().notes;
    notes.insert(notes.end(), bound.notes.begin(), bound.notes.end());
    if (incomplete.count() > 0)
        notes.push_back(fmt::format("wrote {} for {}", form.no_number, incomplete.describe(reader)));
    return notes;
}

}  // namespace
}  // namespace tables

std::vector<std::string> write_predictions(const model& known, const std::filesystem::path& table, std::FILE* out,
                                           const row_function& in_place_of_model) {
    return tables::write_in(tables::csv, known, table, out, in_place_of_model);
}

std::vector<std::string> write_json_predictions(const model& known, const std::filesystem::path& table, std::FILE* out,
                                                const row_function& in_place_of_model) {
    return tables::write_in(tables::json, known, table, out, in_place_of_model);
}

}  // namespace netbake::generator
