// Each step becomes the steps for its value, and the steps for its tangent by the chain rule. Below, x or a and b are a
// step's operands and y its result, and dx, da, db and dy are their tangents.

#include "program/differentiate.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace netbake::generator {
namespace {

/// None where no input moves the value, so that no work is spent on zeros.
using tangent = std::optional<step_id>;

/// The new steps that give an old step's value and its tangent.
struct dual {
    step_id value = 0;
    tangent change{};
};

/// Whether each step leads to the outputs or their tangent. The input always stays.
std::vector<bool> needed_steps(const program& code) {
    std::vector<bool> is_needed(code.steps.size());
    for (const step_id end : {step_id{0}, code.output, *code.output_tangent}) is_needed[end] = true;
    for (step_id id = code.steps.size() - 1; id > 0; --id) {
        if (!is_needed[id]) continue;
        for (const step_id operand : code.steps[id].operands) is_needed[operand] = true;
    }
    return is_needed;
}

/// Drops what nothing needs, and moves the tangents behind the other steps, which then run only once.
void put_tangents_last(program& code) {
    std::vector<step_id> order(code.steps.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [is_needed = needed_steps(code)](step_id id) { return !is_needed[id]; });
    std::ranges::sort(order, {}, [&](step_id id) { return std::pair(code.steps[id].is_tangent, id); });

    std::vector<step_id> new_id(code.steps.size());
    std::vector<step> sorted;
    for (const step_id id : order) {
        new_id[id] = sorted.size();
        step& moved = sorted.emplace_back(std::move(code.steps[id]));
        for (step_id& operand : moved.operands) operand = new_id[operand];
    }
    code.steps = std::move(sorted);
    code.output = new_id[code.output];
    code.output_tangent = new_id[*code.output_tangent];
}

class differentiator {
public:
    explicit differentiator(const program& source) : source_(source), result_(source) {
        result_.steps.clear();
        result_.buffers.clear();
        result_.batches_by_columns = false;
    }

    program run() && {
        for (const step& each : source_.steps) {
            current_ = &each;
            duals_.push_back(is_constant(each) ? dual{copy_step()}
                                               : std::visit([&](const auto& kind) { return rule(kind); }, each.kind));
        }
        const dual output = duals_[source_.output];
        result_.output = output.value;
        result_.output_tangent = or_zeros(output);
        put_tangents_last(result_);
        return std::move(result_);
    }

private:
    // The rules.

    dual rule(const input_step&) {
        const step_id x = copy_step();
        return {x, add_tangent(unit_tangent_step{}, {}, current_->width)};
    }

    /// dy = activation'(net input) * W dx
    dual rule(const dense_step& dense) {
        const dual x = operand(0);
        dense_step without_activation = dense;
        without_activation.activation = {};
        const step_id net_input = add(without_activation, {x.value});
        const dense_tangent_step product{dense.layer};
        if (dense.activation.is(activation::purelin)) return {net_input, add(product, {*x.change})};
        const step_id y = add(apply_step{dense.activation}, {net_input});
        const step_id slope = add(slope_step{dense.activation}, {net_input, y});
        return {y, add(product, {*x.change, slope})};
    }

    dual rule(const centre_step&) { return {copy_step(), operand(0).change}; }

    dual rule(const scale_step& scaling) {
        const step_id y = copy_step();
        return {y, times(add(constant_step{scaling.gain}, {}), operand(0).change)};
    }

    dual rule(const apply_step& applied) {
        const dual x = operand(0);
        const step_id y = copy_step();
        if (applied.function.is(activation::purelin)) return {y, x.change};
        return {y, times(add(slope_step{applied.function}, {x.value, y}), x.change)};
    }

    /// dy = y * (dx - sum(y * dx)), and for the logarithm, dy = dx - sum(e^y * dx).
    dual rule(const softmax_step& softmax) {
        const tangent dx = operand(0).change;
        const step_id y = copy_step();
        const step_id shares = softmax.gives_logarithm ? add(apply_step{{function_op{function::exp}}}, {y}) : y;
        const tangent centred = minus(dx, add(row_sum_step{}, {*times(shares, dx)}));
        return {y, softmax.gives_logarithm ? centred : times(y, centred)};
    }

    /// dy = (dx - mean(dx) - y * mean(y * dx)) / sqrt(variance + epsilon). RMS norm has no mean(dx).
    dual rule(const norm_step& normalising) {
        const dual x = operand(0);
        const step_id y = copy_step();
        const row_sum_step mean{1 / static_cast<double>(current_->width)};
        const tangent centred = normalising.norm.centres ? minus(x.change, add(mean, {*x.change})) : x.change;
        const tangent along_y = times(y, add(mean, {*times(y, x.change)}));
        const tangent across_y = minus(centred, along_y);
        return {y, times(add(norm_factor_step{normalising.norm}, {x.value}), across_y)};
    }

    dual rule(const pairwise_step& pair) {
        const dual a = operand(0);
        const dual b = operand(1);
        const step_id y = copy_step();
        switch (pair.kind) {
        case pairing::add: return {y, plus(a.change, b.change)};
        case pairing::subtract: return {y, minus(a.change, b.change)};
        case pairing::multiply: return {y, blend(b.value, a.change, a.value, b.change)};
        case pairing::divide: return {y, combine(pairing::divide, *minus(a.change, times(y, b.change)), b.value)};
        case pairing::maximum: return {y, choose_tangent(a.value, b.value, a.change, b.change)};
        case pairing::minimum: return {y, choose_tangent(b.value, a.value, a.change, b.change)};
        case pairing::greater:
        case pairing::greater_or_equal: break;
        }
        return {y};
    }

    dual rule(const pick_step& pick) {
        const step_id y = copy_step();
        return {y, add(pick, {*operand(0).change})};
    }

    dual rule(const join_step& join) {
        const step_id y = copy_step();
        const step_id da = or_zeros(operand(0));
        const step_id db = or_zeros(operand(1));
        return {y, add(join, {da, db})};
    }

    [[noreturn]] static dual rule(const auto&) { throw std::logic_error("this kind of step has no derivative"); }

    // Arithmetic on tangents.

    tangent times(step_id factor, tangent change) {
        if (!change) return {};
        return combine(pairing::multiply, factor, *change);
    }

    tangent plus(tangent da, tangent db) {
        if (!da || !db) return da ? da : db;
        return combine(pairing::add, *da, *db);
    }

    tangent minus(tangent da, tangent db) {
        if (!db) return da;
        return combine(pairing::subtract, da ? *da : zeros(current_->width), *db);
    }

    /// a_share * da + b_share * db
    tangent blend(step_id a_share, tangent da, step_id b_share, tangent db) {
        const tangent first = times(a_share, da);
        return plus(first, times(b_share, db));
    }

    /// da where `left` is at least `right`, and db elsewhere.
    tangent choose_tangent(step_id left, step_id right, tangent da, tangent db) {
        const tangent first = da ? times(combine(pairing::greater_or_equal, left, right), da) : da;
        return plus(first, db ? times(combine(pairing::greater, right, left), db) : db);
    }

    step_id zeros(std::size_t width) { return add_tangent(zero_tangent_step{}, {}, width); }
    step_id or_zeros(dual x) { return x.change ? *x.change : zeros(result_.steps[x.value].width); }

    // Adding steps.

    dual operand(std::size_t k) const { return duals_[current_->operands[k]]; }

    bool is_constant(const step& old) const {
        return !std::holds_alternative<input_step>(old.kind) &&
               std::ranges::none_of(old.operands, [&](step_id id) { return duals_[id].change.has_value(); });
    }

    /// The current step again, on its operands' new values.
    step_id copy_step() {
        std::vector<step_id> operands = current_->operands;
        for (step_id& id : operands) id = duals_[id].value;
        return add(current_->kind, std::move(operands));
    }

    step_id combine(pairing kind, step_id a, step_id b) { return add(pairwise_step{kind}, {a, b}); }

    /// It is as wide as the current step, and is a tangent if any of its operands is.
    step_id add(const step_kind& kind, std::vector<step_id> operands) {
        const bool is_tangent = std::ranges::any_of(operands, [&](step_id id) { return result_.steps[id].is_tangent; });
        return result_.add(step{kind, std::move(operands), current_->width, current_->type, is_tangent});
    }

    step_id add_tangent(const step_kind& kind, std::vector<step_id> operands, std::size_t width) {
        return result_.add(step{kind, std::move(operands), width, current_->type, true});
    }

    const program& source_;
    program result_;
    const step* current_ = nullptr;
    std::vector<dual> duals_;
};

}  // namespace

program differentiate(const program& code) { return differentiator(code).run(); }

}  // namespace netbake::generator
