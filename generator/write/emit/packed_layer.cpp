#include "emit/packed_layer.hpp"

#include <cmath>
#include <netbake/detail/plan.hpp>
#include <netbake/kernels/narrow.hpp>

#include <fmt/format.h>

#include "model/names.hpp"

namespace netbake::generator {
namespace {

std::vector<double> packed(kernels::packing layout, const std::vector<double>& rows) {
    std::vector<double> weights(layout.weight_count());
    detail::pack(layout, rows.data(), weights.data());
    return weights;
}

std::vector<double> padded(std::vector<double> values, std::size_t count) {
    values.resize(count);
    return values;
}

std::vector<number_array> integer_arrays(const dense_op& op, layer_shape shape, kernels::packing layout) {
    const std::size_t terms = op.cheap.terms, bits = 32 / terms;
    std::vector<double> words(shape.neurons * layout.inputs), start(layout.bias_count()), step(layout.bias_count());
    for (std::size_t n = 0; n < shape.neurons; ++n) {
        std::uint32_t total = 0;
        for (std::size_t i = 0; i < shape.inputs; ++i) {
            const double unit = op.cheap.step[n] * op.cheap.input_gain[i];
            const auto weight =
                static_cast<std::uint32_t>(unit == 0 ? 0 : std::lround(op.weights[n * shape.inputs + i] / unit));
            words[n * layout.inputs + i / terms] += (weight & ((1U << bits) - 1)) << i % terms * bits;
            total += weight;
        }
        start[n] = terms == 2 ? 0 : 0U - 128U * total;
        step[n] = op.cheap.step[n] / kernels::input_reach(terms);
    }
    return {{"weights", packed(layout, words), true},
            {"start", std::move(start), true},
            {"step", std::move(step)},
            {"bias", padded(op.bias, layout.bias_count())},
            {"gain", padded(op.cheap.input_gain, layout.padded(shape.inputs))}};
}

}  // namespace

std::string formula_name(activation function, precision arithmetic, bool is_rough) {
    const function_facts& facts = facts_of(function);
    if (is_rough) return std::string(facts.rough_formula);
    return std::string(arithmetic == precision::f32 ? facts.float_formula : facts.double_formula);
}

constant packed_layer(const dense_op& op, layer_shape shape, precision arithmetic, std::string_view number) {
    const std::size_t bytes = bytes_of(arithmetic), terms = op.cheap.terms;
    const layer_shape words{kernels::divide_up(shape.inputs, terms), shape.neurons, shape.function};
    const kernels::packing layout{words.inputs, words.neurons, detail::plan_group(words, bytes), bytes};
    const std::string sizes = fmt::format("{}, {}, {}", shape.inputs, shape.neurons,
                                          formula_name(op.function, arithmetic, op.cheap.is_rough));
    const std::string alpha = op.alpha ? fmt::format("{{{:#}}}", *op.alpha) : "";
    if (terms > 1) {
        return {.type = fmt::format("narrow_layer<{}, {}, {}, {}>", sizes, terms, layout.group,
                                    op.cheap.has_bounded_inputs),
                .arrays = integer_arrays(op, shape, layout),
                .parameters = alpha};
    }
    return {.type = fmt::format("dense_layer<{}, {}, {}>", number, sizes, layout.group),
            .arrays = {{"weights", packed(layout, op.weights)}, {"bias", padded(op.bias, layout.bias_count())}},
            .parameters = alpha};
}

}  // namespace netbake::generator
