#include "accuracy/statement.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/functions.hpp"
#include "model/names.hpp"
#include "program/interpreter.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// What one layer of the model takes, in any of the blocks that it is split into.
class layer_shortcuts {
public:
    void add(const program& code, const dense_step& block) {
        add_bits(bits_, *code.layers[block.layer]);
        if (block.shortcut_layer) add_bits(bits_where_faster_, *code.layers[*block.shortcut_layer]);
        if (block.activation.is_rough) rough_functions_.emplace(facts_of(block.activation.function).name);
    }

    std::vector<std::string> phrases() const {
        std::vector<std::string> taken;
        if (!bits_.empty()) taken.push_back(products(bits_));
        if (!bits_where_faster_.empty()) taken.push_back(products(bits_where_faster_) + " where faster");
        for (const std::string& name : rough_functions_) taken.push_back("a rough " + name);
        return taken;
    }

private:
    static void add_bits(std::set<int>& bits, const layer& dense) {
        if (const auto* const integers = std::get_if<dynamic_encoding>(&dense.encoding)) bits.insert(integers->bits);
    }
    static std::string products(const std::set<int>& bits) {
        return fmt::format("{}-bit products", fmt::join(bits, "- or "));
    }

    std::set<int> bits_;
    std::set<int> bits_where_faster_;
    std::set<std::string> rough_functions_;
};

std::string list_shortcuts(const program& code) {
    std::vector<std::string> numbers;  // in the order of the work
    std::map<std::string, layer_shortcuts> layers;
    for (const step& each : code.steps) {
        const auto* const dense = std::get_if<dense_step>(&each.kind);
        if (dense == nullptr) continue;
        const std::string number = code.layers[dense->layer]->number();
        if (!layers.contains(number)) numbers.push_back(number);
        layers[number].add(code, *dense);
    }

    std::vector<std::string> taken;
    if (code.arithmetic != code.number_type) taken.emplace_back("float arithmetic");
    for (const std::string& number : numbers) {
        const std::vector<std::string> own = layers[number].phrases();
        if (!own.empty()) taken.push_back(fmt::format("{} in layer {}", fmt::join(own, " and "), number));
    }
    return taken.empty() ? "no shortcut" : fmt::to_string(fmt::join(taken, ", "));
}

std::string describe_arithmetic(const compile_options& options, const program& code) {
    if (code.integers) {
        return fmt::format("computes in {}; inputs saturate beyond {}their ranges",
                           name_in(integer_names, *code.integers),
                           code.integers == integer_width::int16 ? "twice " : "");
    }
    if (options.tolerance) {
        return fmt::format("for a tolerance of {} {}, takes {}", *options.tolerance,
                           options.data.empty() ? "within the input ranges" : "on the data and near it",
                           list_shortcuts(code));
    }
    return fmt::format("computes in {}, so only rounding differs from the model",
                       code.number_type == precision::f32 ? "float" : "double");
}

std::string describe_deviation(const deviation& error, std::size_t rows) {
    if (!error.in_range) return "its error is unknown, because the model has no input ranges and no data was given";
    const std::string in_range =
        std::isfinite(*error.in_range)
            ? fmt::format("by {} at the worst point found within the input ranges", rounded_up(*error.in_range))
            : "it overflows at some points within the input ranges";
    if (!error.on_data) return std::isfinite(*error.in_range) ? "an output is off " + in_range : in_range;
    return fmt::format("an output is off by at most {} on {} of data, and {}", rounded_up(*error.on_data),
                       counted(rows, "row"), in_range);
}

std::size_t count_changed_classes(const model& source, const program& code, std::span<const double> data) {
    const std::vector<double> exact = evaluate(source.network, data);
    const std::vector<double> got = run(code, data);
    const std::size_t classes = code.output_count();
    std::size_t changed = 0;
    for (std::size_t first = 0; first < exact.size(); first += classes) {
        const auto likeliest = [&](std::span<const double> y) {
            return std::ranges::max_element(y.subspan(first, classes)) - y.begin();
        };
        if (likeliest(exact) != likeliest(got)) ++changed;
    }
    return changed;
}

}  // namespace

std::string rounded_up(double error) {
    if (error == 0 || !std::isfinite(error)) return fmt::to_string(error);
    const std::string nearest = fmt::format("{:.1e}", error);
    double stated = to_number<double>(nearest).value_or(error);
    if (stated < error) stated += to_number<double>("0.1" + nearest.substr(nearest.find('e'))).value_or(error);
    // From 100 up, a third digit keeps the number free of an exponent.
    return stated >= 99.5 && stated < 1e6 ? fmt::format("{:.0f}", stated) : fmt::format("{:.2g}", stated);
}

std::vector<std::string> describe_accuracy(const model& source, const compile_options& options, const program& code,
                                           const deviation& error) {
    const std::size_t rows = options.data.size() / code.input_count();
    std::vector<std::string> lines{describe_arithmetic(options, code), describe_deviation(error, rows)};
    if (source.is_classifier() && rows > 0 && (code.integers || options.tolerance)) {
        lines.push_back(fmt::format("the likeliest class changes in {} of those rows",
                                    count_changed_classes(source, code, options.data)));
    }
    return lines;
}

}  // namespace netbake::generator
