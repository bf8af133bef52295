#include "support/cases.hpp"

#include <cmath>
#include <netbake/detail/initialize.hpp>
#include <sstream>

#include <fmt/format.h>

#include <fmt/ranges.h>
#include "source/header.hpp"

#include "model/names.hpp"
#include "support/numbers.hpp"

namespace netbake::benchmarks {

using namespace generator;

namespace {

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

std::vector<layer_shape> parse_shape(const std::string& shape) {
    std::vector<std::string> parts = split(shape, ':');
    parts.resize(3, "purelin");
    const std::vector<std::string> sizes = split(parts[0], '-');
    if (sizes.size() < 2) throw error(in_quotes(shape) + " is not a shape such as 8-10-1:tansig");
    std::vector<layer_shape> layers;
    for (std::size_t k = 1; k < sizes.size(); ++k) {
        layers.push_back({parse_count(sizes[k - 1], "a size", 1), parse_count(sizes[k], "a size", 1),
                          choose(activation_names, parts[k + 1 < sizes.size() ? 1 : 2], "an activation")});
    }
    return layers;
}

}  // namespace

std::vector<std::string> listed_shapes() {
    return {"1-4-1:logsig:logsig",
            "8-10-1:tansig",
            "13-20-3:tansig",
            "8-32-32-4:tansig",
            "5-50-50-50-50-50-50-5:relu",
            "64-64-10:relu",
            "17-128-128-6:relu",
            "48-128-128-12:tansig",
            "784-128-10:relu",
            "48-512-256-128-24:silu",
            "30-24-7:tansig:softmax"};
}

std::vector<std::string> drawn_shapes(std::size_t count, std::uint64_t seed) {
    detail::random_stream random{seed};
    const auto size_between = [&](double low, double high) {
        return std::lround(low * std::pow(high / low, (random.symmetric() + 1) / 2));
    };
    std::vector<std::string> shapes;
    for (std::size_t k = 0; k < count; ++k) {
        std::vector<long> sizes{size_between(1, 512)};
        const auto typical = static_cast<double>(size_between(5, 160));
        for (auto hidden = random.next() % 6; hidden > 0; --hidden)
            sizes.push_back(size_between(typical / 1.6, typical * 1.6));
        sizes.push_back(size_between(1, 32));
        const auto function = static_cast<activation>(1 + (seed + k) % 9);
        const std::string_view name = name_in(activation_names, function);
        const bool classifies = sizes.back() > 1 && random.next() % 4 == 0;
        shapes.push_back(fmt::format("{}:{}{}", fmt::join(sizes, "-"), name,
                                     classifies          ? ":softmax"
                                     : sizes.size() == 2 ? fmt::format(":{}", name)
                                                         : ""));
    }
    return shapes;
}

network_case::network_case(std::string written_shape, std::size_t rows, double input_size)
    : shape(std::move(written_shape)) {
    detail::random_stream random{1};
    const auto draw = [&](std::vector<double>& values, std::size_t count, double bound) {
        while (count-- > 0) values.push_back(rounded_to_float(bound * random.symmetric()));
    };
    stack.layers = parse_shape(shape);
    for (const layer_shape& layer : stack.layers) {
        draw(stack.parameters, layer.weight_count(), std::sqrt(6 / static_cast<double>(layer.inputs)));
        draw(stack.parameters, layer.neurons, 0.25);
    }
    draw(inputs, rows * stack.layers.front().inputs, input_size);
    expected = evaluate(to_graph(stack), inputs);
}

std::string network_case::header(const std::string& name, const compile_options& options) const {
    const model source{.network = to_graph(stack),
                       .input_ranges = std::vector<value_range>(stack.layers.front().inputs)};
    return write_header(source, compile(source, options), {name});
}

double network_case::output_range() const {
    const std::size_t outputs = stack.layers.back().neurons;
    double widest = 0;
    for (std::size_t k = 0; k < outputs; ++k) {
        double low = expected[k], high = low;
        for (std::size_t at = k; at < expected.size(); at += outputs)
            low = std::min(low, expected[at]), high = std::max(high, expected[at]);
        widest = std::max(widest, high - low);
    }
    return widest;
}

}  // namespace netbake::benchmarks
