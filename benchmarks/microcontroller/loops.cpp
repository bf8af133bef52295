#include "microcontroller/loops.hpp"

#include <fmt/format.h>

#include "source/literals.hpp"

namespace netbake::benchmarks {

using namespace generator;

std::string float_list(std::span<const double> values) {
    return array_values("", {"", element_type::f32, {values.begin(), values.end()}}, true);
}

std::string plain_loops(const layer_stack& stack) {
    constexpr std::array formulas{"s",
                                  "tanhf(s)",
                                  "1 / (1 + expf(-s))",
                                  "tanhf(0.5f * s)",
                                  "s > 0 ? s : 0",
                                  "s > 0 ? s : 0.01f * s",
                                  "s > 0 ? s : expf(s) - 1",
                                  "s / (1 + expf(-s))",
                                  "0.5f * s * (1 + erff(0.70710678f * s))",
                                  "logf(1 + expf(s))",
                                  "expf(s)"};
    std::string arrays = "#include <math.h>\n", statements;
    std::span<const double> parameters = stack.parameters;
    for (std::size_t l = 0; l < stack.layers.size(); ++l) {
        const layer_shape layer = stack.layers[l];
        arrays += fmt::format("static const float w{0}[{1}] = {2};\nstatic const float b{0}[{3}] = {4};\n", l,
                              layer.weight_count(), float_list(parameters.first(layer.weight_count())), layer.neurons,
                              float_list(parameters.subspan(layer.weight_count(), layer.neurons)));
        parameters = parameters.subspan(layer.parameter_count());
        const bool is_last = l + 1 == stack.layers.size();
        statements += fmt::format(R"(
    float {0};
    for (int n = 0; n < {2}; ++n) {{
        float s = b{1}[n];
        for (int i = 0; i < {3}; ++i) s += w{1}[n * {3} + i] * x[i];
        a{1}[n] = {4};
    }}
    x = a{1};)",
                                  is_last ? fmt::format("*a{} = y", l) : fmt::format("a{}[{}]", l, layer.neurons), l,
                                  layer.neurons, layer.inputs, formulas.at(static_cast<std::size_t>(layer.function)));
    }
    if (ends_in_softmax(stack.layers)) {
        statements += fmt::format(R"(
    float total = 0;
    for (int n = 0; n < {0}; ++n) total += y[n];
    for (int n = 0; n < {0}; ++n) y[n] /= total;)",
                                  stack.layers.back().neurons);
    }
    return fmt::format("{}static inline void m_predict(const float* x, float* y) {{{}\n}}\n", arrays, statements);
}

}  // namespace netbake::benchmarks
