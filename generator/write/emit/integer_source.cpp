#include "emit/integer_source.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "emit/description.hpp"
#include "emit/kernel_text.hpp"
#include "emit/source_text.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "text/templates.hpp"

namespace netbake::generator {
namespace {

std::vector<double> as_doubles(const auto& values) { return {values.begin(), values.end()}; }

/// The two buffers take turns.
std::array<std::size_t, 2> buffer_widths(const integer_network& network) {
    std::array<std::size_t, 2> widths{network.padded(network.input_count()), 0};
    for (std::size_t l = 0; l < network.layers.size(); ++l)
        widths[(l + 1) % 2] = std::max(widths[(l + 1) % 2], network.padded(network.layers[l].shape.neurons));
    return widths;
}

std::vector<std::string> measure_accuracy(const model& source, const integer_network& network,
                                          std::span<const double> rows, const emit_options& options) {
    const std::vector<double> exact = evaluate(source.network, rows), got = evaluate(network, rows);
    const std::size_t outputs = network.output_count(), count = exact.size() / outputs;
    double largest = 0, squares = 0;
    for (std::size_t k = 0; k < exact.size(); ++k)
        largest = std::max(largest, std::abs(got[k] - exact[k])), squares += std::pow(got[k] - exact[k], 2);
    const int bits = format_of(network.width).outer_bits;
    const std::string moved =
        fmt::format("int{} moved an output by at most {:.2g} (RMS {:.2g}) on {}", bits, largest,
                    std::sqrt(squares / static_cast<double>(exact.size())), counted(count, "typical row"));
    if (options.tolerance && !(largest <= *options.tolerance)) {
        throw error(fmt::format("{}, which is more than --tolerance {}", moved, *options.tolerance),
                    bits == 8 ? "use --precision int16" : "use --precision f32");
    }
    std::vector<std::string> lines{moved};
    if (network.softmax_factor > 0) {
        std::size_t changed = 0;
        for (std::size_t first = 0; first < exact.size(); first += outputs) {
            const auto likeliest = [&](std::span<const double> y) {
                return std::ranges::max_element(y.subspan(first, outputs)) - y.begin();
            };
            changed += likeliest(exact) != likeliest(got) ? 1U : 0U;
        }
        lines.push_back(fmt::format("the likeliest class changed in {}", counted(changed, "row")));
    }
    lines.push_back(fmt::format("inputs saturate beyond {}the {}", bits == 8 ? "" : "twice ",
                                options.typical_inputs.empty() ? "training ranges" : "ranges of those rows"));
    return lines;
}

std::string network_text(const integer_network& network, std::vector<double> cases) {
    std::string arrays, statements, summing;
    std::uint32_t sum = 0;
    const auto add_array = [&](std::string_view type, const std::string& name, const auto& values,
                               const std::string& list) {
        arrays += fmt::format("BAKED_CONSTANT {} {}[{}] BAKED_FLASH = {};\n\n", type, name, values.size(), list);
        summing += fmt::format("    sum = baked_sum_{}(sum, {}, {});\n", sizeof values[0] == 4 ? "words" : "table",
                               name, values.size());
        for (const auto value : values) sum = sum * 31 + static_cast<std::make_unsigned_t<decltype(value)>>(value);
    };
    for (std::size_t t = 0; t < network.tables.size(); ++t)
        add_array("int16_t", fmt::format("baked_table{}", t + 1), network.tables[t],
                  integer_list(as_doubles(network.tables[t])));

    std::string_view in = "room->a", out = "room->b";
    for (std::size_t l = 0; l < network.layers.size(); ++l, std::swap(in, out)) {
        const integer_layer& layer = network.layers[l];
        arrays += fmt::format("// {}\n", describe_layer(l + 1, layer.shape));
        add_array("uint32_t", fmt::format("baked_layer{}", l + 1), layer.words, word_list(as_doubles(layer.words)));
        statements +=
            fmt::format("    baked_{}_layer(baked_layer{}, {}, {}, {}, {}{});\n",
                        std::array{"linear", "relu", "table", "ramp", "last"}[static_cast<std::size_t>(layer.finish)],
                        l + 1, in, network.padded(layer.shape.inputs), out, network.padded(layer.shape.neurons),
                        layer.has_table() ? fmt::format(", baked_table{}", layer.table + 1) : "");
    }
    statements +=
        network.softmax_factor > 0
            ? fmt::format("    baked_give_shares({}, {}, baked_table{}, {}, qy);\n", in, network.output_count(),
                          network.tables.size(), network.softmax_factor)
            : fmt::format("    baked_give_outputs({}, {}, {}, qy);\n", in, network.output_count(), network.last_bits());

    // The cases take flash too, so a wide model gets only one.
    cases = thin_out(cases, network.input_count(), network.input_count() > 16 ? 1 : 3);
    return fill_template("integer_network.h.in",
                         {{"arrays", arrays},
                          {"input_count", fmt::to_string(network.input_count())},
                          {"output_count", fmt::to_string(network.output_count())},
                          {"input_map", number_list(as_doubles(network.input_map), precision::f32)},
                          {"output_map", number_list(as_doubles(network.output_map), precision::f32)},
                          {"width_a", fmt::to_string(buffer_widths(network)[0])},
                          {"width_b", fmt::to_string(buffer_widths(network)[1])},
                          {"statements", statements},
                          {"case_count", fmt::to_string(cases.size() / network.input_count())},
                          {"case_inputs", number_list(cases, precision::f32)},
                          {"case_outputs", number_list(evaluate(network, cases), precision::f32)},
                          {"summing", summing},
                          {"checksum", fmt::format("{:#x}UL", sum)}});
}

}  // namespace

footprint measure_footprint(const integer_network& network) {
    footprint cost{.weight_bytes = (network.input_map.size() + network.output_map.size()) * sizeof(float),
                   .working_bytes = (buffer_widths(network)[0] + buffer_widths(network)[1]) * sizeof(std::int16_t)};
    for (const integer_layer& layer : network.layers)
        cost.multiply_adds += layer.shape.weight_count(),
            cost.weight_bytes += layer.words.size() * sizeof(std::uint32_t);
    for (const auto& table : network.tables) cost.weight_bytes += table.size() * sizeof(std::int16_t);
    return cost;
}

integer_source write_integer_source(const model& source, const emit_options& options, std::string_view calls) {
    const integer_network network = quantize(source, *options.integers, options.typical_inputs);
    const std::vector<double> rows = trial_inputs(source, options.typical_inputs);
    const std::string own = network_text(network, rows);
    const std::string_view tile =
        embedded_text(network.width == integer_width::int8 ? "int8_tile.h.in" : "int16_tile.h.in");
    const std::string kernels =
        needed_paragraphs(std::array{embedded_text("integer_kernels.h.in")}, own + std::string(calls));
    return {fmt::format("{}\n{}\n\n{}", tile, kernels, own), measure_accuracy(source, network, rows, options),
            measure_footprint(network)};
}

}  // namespace netbake::generator
