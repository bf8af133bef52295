#include "onnx/columns.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "support/name_matching.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"

namespace netbake::generator::importing {
namespace {

/// From here on a double no longer holds every integer.
constexpr double label_limit = 0x1p53;

bool is_usable_name(std::string_view name) { return name.size() <= max_name_bytes && composed(name).has_value(); }

/// PyTorch calls an input that the user did not name "onnx::Gemm_0", or gives it a number.
bool is_made_up_by_exporter(const row_part& input) {
    return input.name.find("::") != std::string_view::npos || std::ranges::all_of(input.name, is_digit);
}

/// Whether the name is one that tutorials and exporters give to a model's only input, such as "float_input".
bool only_says_input(std::string_view name) {
    const std::string lowercase = ascii_lowercase(name);
    return lowercase.find("input") != std::string::npos || lowercase.starts_with("args_") ||
           lowercase.starts_with("keras_tensor");
}

std::string label_at(const tensor& output, std::size_t place) {
    if (output.type == element_type::text) return checked_name(output.data->texts[place]);
    const double number = output.data->numbers[place];
    if (!(std::abs(number) < label_limit)) throw error(fmt::format("the label {} is past the limit of 2^53", number));
    return tables::class_label(number);
}

}  // namespace

std::string checked_name(std::string_view name) {
    if (name.size() > max_name_bytes)
        throw error(fmt::format("the name {} is longer than the limit of {} bytes", in_quotes(name), max_name_bytes));
    if (!is_usable_name(name)) throw error("the name of an output or a class is not UTF-8");
    return std::string(name);
}

std::vector<column> columns_of(std::string_view name, std::size_t width) {
    if (width == 1) return {column{std::string(name)}};
    std::vector<column> columns(width);
    for (std::size_t k = 0; k < width; ++k) columns[k].name = fmt::format("{}_{}", name, k);
    return columns;
}

std::vector<column> input_columns(std::span<const row_part> inputs) {
    if (std::ranges::all_of(inputs, is_made_up_by_exporter)) return {};
    // The name of a model's only input is that of the whole row, unless the row is one number.
    if (inputs.size() == 1 && (inputs[0].width != 1 || only_says_input(inputs[0].name))) return {};

    // The model works without names, so names that cannot tell its columns apart are no reason to refuse it.
    std::vector<column> columns;
    std::set<std::string> seen;
    for (const row_part& input : inputs) {
        if (!is_usable_name(input.name)) return {};
        for (column& each : columns_of(input.name, input.width)) {
            if (!seen.insert(each.name).second) return {};
            columns.push_back(std::move(each));
        }
    }
    return columns;
}

std::vector<std::string> labels_of(const tensor& output) {
    std::vector<std::string> labels;
    std::set<std::string> seen;
    for (std::size_t place = 0; place < output.data->size(); ++place) {
        labels.push_back(label_at(output, place));
        if (!seen.insert(labels.back()).second) throw error("two classes have the label " + in_quotes(labels.back()));
    }
    return labels;
}

}  // namespace netbake::generator::importing
