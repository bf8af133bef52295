// The lowering, the derivative pass and the buffers, on many random models, through the interpreter alone.

#include <doctest/doctest.h>

#include "compile.hpp"
#include "model/functions.hpp"
#include "model/layer_stack.hpp"
#include "program/differentiate.hpp"
#include "program/interpreter.hpp"
#include "program/lower.hpp"
#include "support/random_graph.hpp"
#include "support/reference.hpp"

using namespace netbake;
using namespace netbake::generator;
using namespace netbake::testing;

namespace {

constexpr std::uint64_t model_count = 300;

/// Follows the steps, twice through the tangents, and checks that each operand's buffer still holds that operand.
void check_buffers(const program& code) {
    std::vector<std::optional<step_id>> held(code.buffers.size());
    const auto check_holds = [&](step_id id) {
        if (const auto buffer = code.steps[id].buffer) REQUIRE(held[*buffer] == id);
    };
    for (const bool is_again : {false, true}) {
        for (step_id id = 0; id < code.steps.size(); ++id) {
            const step& each = code.steps[id];
            if (is_again && !each.is_tangent) continue;
            if (each.buffer) {
                REQUIRE(code.buffers[*each.buffer].width >= each.width);
                held[*each.buffer] = id;
            }
            for (const step_id operand : each.operands) check_holds(operand);
        }
        check_holds(code.output);
        if (code.output_tangent) check_holds(*code.output_tangent);
    }
}

}  // namespace

TEST_CASE("both interpreters agree with loops that share no code with them") {
    for (std::uint64_t seed = 0; seed < model_count; ++seed) {
        CAPTURE(seed);
        const model source = random_branching_model(seed);
        const std::vector<double> x = random_rows(source, 40, seed);
        const std::vector<double> expected = reference_outputs(source.network, x);
        CHECK(largest_difference(evaluate(source.network, x), expected) < 1e-12);
        CHECK(largest_difference(run(lower(source.network, precision::f64, code_style::tiled), x), expected) < 1e-12);
        CHECK(largest_difference(run(lower(source.network, precision::f32, code_style::tiled), x), expected) < 1e-4);
    }
}

TEST_CASE("the derivative pass agrees with central differences") {
    for (std::uint64_t seed = 0; seed < model_count; ++seed) {
        CAPTURE(seed);
        const model source = random_branching_model(seed);
        const std::vector<double> x = random_rows(source, 3, seed);
        const program derived = differentiate(lower(source.network, precision::f64, code_style::tiled));
        CHECK(largest_difference(run_jacobian(derived, x), reference_slopes(source.network, x)) < 1e-6);
        CHECK(largest_difference(run(derived, x), reference_outputs(source.network, x)) < 1e-12);
    }
}

TEST_CASE("no buffer is used again while its numbers are still needed") {
    for (std::uint64_t seed = 0; seed < model_count; ++seed) {
        CAPTURE(seed);
        for (const code_style style : {code_style::vector, code_style::tiled}) {
            const program lowered = lower(random_branching_model(seed).network, precision::f32, style);
            for (program code : {lowered, differentiate(lowered)}) {
                lay_out(code);
                check_buffers(code);
            }
        }
    }
}

TEST_CASE("a long chain needs only two buffers") {
    const graph deep = with_random_layers(graph(3), std::vector(20, layer_choice{8, netbake::activation::tansig}));
    program code = lower(deep, precision::f32, code_style::tiled);
    lay_out(code);
    CHECK(code.buffers.size() == 2);
}

TEST_CASE("a hidden activation keeps the digits of its tail where the outputs need them") {
    for (const activation function : {activation::logsig, activation::silu, activation::softplus}) {
        INFO(facts_of(function).name);
        // One neuron, whose net input is x + bias.
        const auto compiled_with = [&](double bias, double output_weight, std::vector<value_range> ranges) {
            const layer_stack stack{{{1, 1, function}, {1, 1, activation::purelin}}, {1, bias, output_weight, 0}};
            const model source{.network = to_graph(stack), .input_ranges = std::move(ranges)};
            return std::pair{source.network, compile_program(source, {})};
        };
        const auto is_shortened = [](const program& code) {
            return std::ranges::any_of(code.steps, [](const step& each) {
                const auto* const dense = std::get_if<dense_step>(&each.kind);
                return dense != nullptr && dense->activation.is_hidden;
            });
        };
        CHECK(is_shortened(compiled_with(2, 1, {{-1, 1}}).second));
        CHECK_FALSE(is_shortened(compiled_with(2, 1, {}).second));

        // All in the tail, and then with outputs that span many decades.
        for (const value_range range : {value_range{-1, 1}, value_range{-3, 17}}) {
            const auto [network, code] = compiled_with(-14, 1e5, {range});
            const std::vector<double> x{-0.5};
            CHECK(run(code, x)[0] == doctest::Approx(evaluate(network, x)[0]).epsilon(1e-5).scale(0));
        }
    }
}
