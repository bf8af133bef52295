#include "program/interpreter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

#include "model/dense_product.hpp"
#include "model/rows.hpp"
#include "program/rounding_noise.hpp"
#include "quantise/dynamic.hpp"
#include "quantise/fixed_point.hpp"

namespace netbake::generator {
namespace {

/// Runs a program on one block of rows. T is the program's arithmetic; a float holds every 16-bit integer too.
template <class T>
class interpreter {
public:
    interpreter(const program& code, std::span<const double> inputs, instruction_choice where, rounding_noise& noise)
        : code_(code),
          inputs_(inputs),
          row_count_(inputs.size() / code.input_count()),
          where_(where),
          noise_(noise),
          values_(code.steps.size()) {}

    void run_step(step_id id) {
        current_ = &code_.steps[id];
        values_[id] = std::visit([&](const auto& kind) { return compute(kind); }, current_->kind);
    }

    std::vector<double> values_of(step_id id) const { return {values_[id].begin(), values_[id].end()}; }

    std::vector<double> outputs() {
        for (step_id id = 0; id <= code_.output; ++id) run_step(id);
        return values_of(code_.output);
    }

    std::vector<double> jacobians() {
        const std::size_t inputs = code_.input_count();
        const auto first_tangent =
            static_cast<step_id>(std::ranges::find_if(code_.steps, &step::is_tangent) - code_.steps.begin());
        for (step_id id = 0; id < first_tangent; ++id) run_step(id);

        const rows& y = values_[code_.output];
        std::vector<double> derivatives(y.size() * inputs);
        for (direction_ = 0; direction_ < inputs; ++direction_) {
            for (step_id id = first_tangent; id < code_.steps.size(); ++id) run_step(id);
            const rows& changes = values_[*code_.output_tangent];
            for (std::size_t k = 0; k < y.size(); ++k) {
                derivatives[k * inputs + direction_] = std::isnan(y[k]) ? y[k] : changes[k];
            }
        }
        return derivatives;
    }

private:
    using math = row_math<T>;
    using rows = std::vector<T>;

    std::size_t width() const { return current_->width; }
    const rows& operand(std::size_t k = 0) const { return values_[current_->operands[k]]; }
    std::size_t operand_width(std::size_t k = 0) const { return code_.steps[current_->operands[k]].width; }
    std::span<const double> array(array_id id) const { return code_.arrays[id].values; }

    /// Every result that a target may round otherwise passes through here.
    rows rounded(rows values, double relative_error = std::numeric_limits<T>::epsilon()) {
        noise_.disturb(values, relative_error);
        return values;
    }

    // Floating point.

    rows compute(const input_step&) const {
        rows given(inputs_.size());
        std::ranges::transform(inputs_, given.begin(), [](double x) {
            return static_cast<T>(std::is_same_v<T, float> ? rounded_to_float(x) : x);
        });
        return given;
    }

    rows compute(const dense_step& dense) {
        return apply(dense.activation, multiply(*code_.layers[dense.layer_on(where_)], true));
    }

    rows multiply(const layer& dense, bool adds_bias) {
        const rows x = rounded(operand());
        if (const float_encoding* const floats = dense.floats()) {
            const std::span<const double> bias = adds_bias ? std::span(floats->bias) : std::span<const double>{};
            return rounded(dense_product(floats->weights, bias, dense.inputs, x));
        }
        return rounded(multiply_in_integers(std::get<dynamic_encoding>(dense.encoding), x, adds_bias));
    }

    rows multiply_in_integers(const dynamic_encoding& dense, const rows& x, bool adds_bias) {
        const std::size_t inputs = dense.input_gain.size();
        std::vector<double> integers(x.begin(), x.end());
        std::vector<double> excesses(row_count_);
        for (std::size_t r = 0; r < row_count_; ++r)
            excesses[r] = round_inputs(dense, std::span(integers).subspan(r * inputs, inputs), !adds_bias);
        const std::vector<double> sums = dense_product(dense.weights, inputs, integers);
        rows net_inputs(sums.size());
        for (std::size_t r = 0; r < row_count_; ++r) {
            for (std::size_t n = 0; n < width(); ++n) {
                const double product = sums[r * width() + n] * dense.unit[n] * excesses[r];
                net_inputs[r * width() + n] =
                    static_cast<T>(rounded_to_float(product + (adds_bias ? dense.bias[n] : 0)));
            }
        }
        return net_inputs;
    }

    rows apply(const formula& function, rows x) {
        if (function.is(activation::purelin)) return x;
        if (!function.is_rough && !function.is_hidden) return rounded(math::apply(function.function, std::move(x)));
        const activation kind = std::get<activation_op>(function.function).function;
        if (!function.is_rough) return apply_hidden(kind, x);
        // With AVX-512, a rough formula divides by an approximate reciprocal.
        constexpr double reciprocal_error = 0x1p-14;
        return rounded(math::apply_roughly(kind, std::move(x)), reciprocal_error);
    }

    /// A hidden formula rounds at the size of its gate, or of its gate times x, even where its value is far smaller.
    rows apply_hidden(activation function, const rows& x) {
        constexpr T gate_reach = 16;  // beyond it every gate is level
        const T largest_term = facts_of(function).is_ramp ? gate_reach : 1;
        rows y = math::apply_hidden(function, x);
        noise_.disturb(y, 2 * std::numeric_limits<T>::epsilon(),
                       [&](std::size_t k) { return std::max(std::abs(y[k]), std::min(std::abs(x[k]), largest_term)); });
        return y;
    }

    rows compute(const apply_step& applied) { return apply(applied.function, operand()); }

    rows compute(const centre_step& centring) const {
        return math::combine(pairing::subtract, operand(), math::repeat(array(centring.offset), row_count_));
    }

    rows compute(const scale_step& scaling) {
        return rounded(math::scale(array(scaling.offset), array(scaling.gain), array(scaling.shift), operand()));
    }

    rows compute(const softmax_step& softmax) {
        if (softmax.gives_logarithm) return rounded(math::log_softmax(operand(), width()));
        return rounded(math::softmax(operand(), width()));
    }

    rows compute(const norm_step& normalising) {
        return rounded(math::normalise(normalising.norm, rounded(operand()), width()));
    }

    rows compute(const pairwise_step& pair) {
        rows result = math::combine(pair.kind, operand(0), operand(1));
        // A product may be fused with the next sum, and a quotient taken by a reciprocal. The others have one answer.
        const bool may_differ = pair.kind == pairing::multiply || pair.kind == pairing::divide;
        return may_differ ? rounded(std::move(result)) : result;
    }

    rows compute(const pick_step& pick) const {
        const std::vector<std::size_t> positions(array(pick.positions).begin(), array(pick.positions).end());
        return math::pick(positions, operand(), operand_width());
    }

    rows compute(const join_step&) const {
        return math::join(operand(0), operand_width(0), operand(1), operand_width(1));
    }

    rows compute(const constant_step& constant) const { return math::repeat(array(constant.values), row_count_); }

    // Derivatives.

    rows compute(const slope_step& slope) const {
        return math::slopes(slope.function.function, operand(0), operand(1));
    }

    rows compute(const norm_factor_step& factor) const { return math::norm_factors(factor.norm, operand(), width()); }

    rows compute(const zero_tangent_step&) const { return rows(row_count_ * width()); }

    rows compute(const unit_tangent_step&) const {
        std::vector<double> unit(width());
        unit[direction_] = 1;
        return math::repeat(unit, row_count_);
    }

    rows compute(const dense_tangent_step& product) {
        rows changes = multiply(*code_.layers[product.layer], false);
        if (current_->operands.size() == 1) return changes;
        return math::combine(pairing::multiply, std::move(changes), operand(1));
    }

    rows compute(const row_sum_step& summing) const {
        rows sums = operand();
        for (std::size_t r = 0; r < row_count_; ++r) {
            const auto row = std::span(sums).subspan(r * width(), width());
            std::ranges::fill(row, std::accumulate(row.begin(), row.end(), T{0}) * static_cast<T>(summing.factor));
        }
        return sums;
    }

    // Integers.

    fixed_point_format format() const { return format_of(*code_.integers); }

    /// Calls f(value, i) on each value, with its place in its row, and keeps what that returns.
    template <class Values, class F>
    rows map_values(const Values& values, F f) const {
        rows results(values.size());
        for (std::size_t first = 0; first < values.size(); first += width()) {
            for (std::size_t i = 0; i < width(); ++i) results[first + i] = static_cast<T>(f(values[first + i], i));
        }
        return results;
    }

    rows compute(const quantize_step& quantize) {
        const std::vector<double> no_shift(width());
        const rows halves = rounded(math::scale(array(quantize.centre), array(quantize.gain), no_shift, operand()));
        return map_values(halves,
                          [&](T value, std::size_t) { return from_half_steps(format(), static_cast<float>(value)); });
    }

    rows compute(const integer_inputs_step&) const { return operand(); }

    rows compute(const integer_dense_step& dense) const {
        const auto& numbers = std::get<fixed_encoding>(code_.layers[dense.layer]->encoding);
        const std::span<const double> table = dense.table ? array(*dense.table) : std::span<const double>{};
        const std::vector<double> x(operand().begin(), operand().end());
        const fixed_point_format bits = format();
        return map_values(dense_product(numbers.weights, operand_width(), x), [&](double sum, std::size_t n) {
            const std::int64_t net =
                net_input(bits, static_cast<std::int64_t>(sum), numbers.factor[n], numbers.bias[n]);
            return activate(bits, dense.activation, table, net, numbers.factor[n]);
        });
    }

    rows compute(const integer_outputs_step& outputs) const {
        return map_values(operand(), [&](T value, std::size_t) {
            return to_outer_bits(format(), static_cast<std::int64_t>(value), outputs.shift);
        });
    }

    rows compute(const integer_softmax_step& softmax) const {
        rows shares = operand();
        std::vector<std::int64_t> powers(width());
        for (std::size_t r = 0; r < row_count_; ++r) {
            const auto row = std::span(shares).subspan(r * width(), width());
            const T peak = std::ranges::max(row);
            for (std::size_t i = 0; i < width(); ++i) {
                powers[i] =
                    look_up(format(), array(softmax.table), static_cast<std::int64_t>(peak - row[i]) * softmax.factor);
            }
            const std::int64_t total = std::accumulate(powers.begin(), powers.end(), std::int64_t{0});
            for (std::size_t i = 0; i < width(); ++i) row[i] = static_cast<T>(share_of(format(), powers[i], total));
        }
        return shares;
    }

    rows compute(const dequantize_step& dequantize) {
        rows y = rounded(map_values(operand(), [&](T value, std::size_t k) {
            return (value + static_cast<T>(array(dequantize.centre)[k])) * static_cast<T>(array(dequantize.unit)[k]);
        }));
        for (std::size_t k = 0; k < inputs_.size(); ++k) {
            if (!std::isnan(inputs_[k])) continue;
            const std::size_t r = k / code_.input_count();
            std::ranges::fill(std::span(y).subspan(r * width(), width()), std::numeric_limits<T>::quiet_NaN());
        }
        return y;
    }

    const program& code_;
    std::span<const double> inputs_;
    std::size_t row_count_;
    instruction_choice where_;
    rounding_noise& noise_;
    std::vector<rows> values_;
    const step* current_ = nullptr;
    std::size_t direction_ = 0;  ///< the input that tangents are taken by
};

template <class Use>
auto with_interpreter(const program& code, std::span<const double> inputs, instruction_choice where,
                      rounding_noise& noise, Use use) {
    if (code.arithmetic == precision::f32) return use(interpreter<float>(code, inputs, where, noise));
    return use(interpreter<double>(code, inputs, where, noise));
}

/// Calls `use` with an interpreter for one block of the rows after another, and joins the results.
template <class Use>
std::vector<double> interpret(const program& code, std::span<const double> inputs, const run_options& options,
                              Use use) {
    std::size_t values_per_row = 0;
    for (const step& each : code.steps) values_per_row += each.width;
    rounding_noise noise(options.rounding_seed);
    return map_blocks(inputs, code.input_count(), values_per_row, [&](std::span<const double> block) {
        return with_interpreter(code, block, options.where, noise, use);
    });
}

}  // namespace

std::vector<instruction_choice> distinct_targets(const program& code) {
    std::vector<instruction_choice> distinct;
    std::set<std::vector<layer_id>> seen;
    const auto try_target = [&](instruction_choice where) {
        std::vector<layer_id> chosen;
        for (const step& each : code.steps) {
            if (const auto* const dense = std::get_if<dense_step>(&each.kind)) chosen.push_back(dense->layer_on(where));
        }
        if (seen.insert(std::move(chosen)).second) distinct.push_back(where);
    };
    for (const kernels::instruction_sets instructions : x86_instruction_sets) {
        for (const bool is_batch : {false, true}) try_target({instructions, is_batch});
    }
    try_target({kernels::on_none});
    return distinct;
}

std::vector<double> run(const program& code, std::span<const double> inputs, const run_options& options) {
    return interpret(code, inputs, options, [](auto machine) { return machine.outputs(); });
}

void visit_steps(const program& code, std::span<const double> inputs,
                 const std::function<void(step_id, const operand_values&)>& visit) {
    rounding_noise no_noise({});
    with_interpreter(code, inputs, {}, no_noise, [&](auto machine) {
        for (step_id id = 0; id < code.steps.size(); ++id) {
            machine.run_step(id);
            visit(id, [&] { return machine.values_of(code.steps[id].operands.front()); });
        }
    });
}

std::vector<double> run_jacobian(const program& code, std::span<const double> inputs) {
    return interpret(code, inputs, {}, [](auto machine) { return machine.jacobians(); });
}

}  // namespace netbake::generator
