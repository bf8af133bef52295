#include "shortcuts/offers.hpp"

#include <algorithm>
#include <map>

#include <netbake/detail/plan.hpp>

#include "model/functions.hpp"
#include "program/interpreter.hpp"
#include "quantise/dynamic.hpp"

namespace netbake::generator {
namespace {

/// Each offer costs runs of the whole program to judge, so a deep program's layers are offered in this many groups.
constexpr std::size_t most_groups = 8;

/// Beyond this, the sums of 16-bit products leave the weights too few bits.
constexpr std::size_t most_inputs_in_integers = 16384;

/// The activation of a dense step, and purelin for any other.
activation activation_of(const step& each) {
    const auto* const dense = std::get_if<dense_step>(&each.kind);
    return dense == nullptr ? activation::purelin : std::get<activation_op>(dense->activation.function).function;
}

bool is_bounded(activation kind) { return facts_of(kind).range.low >= -1 && facts_of(kind).range.high <= 1; }

struct cycles {
    double in_call = 0;
    double in_batch = 0;
};

/// What a layer's product costs for each row, on vectors of 16 floats. The constants were fitted to the inference
/// benchmark on a processor with AVX-512 VNNI.
class product_cost {
public:
    explicit product_cost(const program& code) : code_(code) {
        std::vector<layer_shape> shapes;
        for (const step& each : code.steps) {
            if (std::holds_alternative<dense_step>(each.kind)) shapes.push_back(shape_of(each));
        }
        constexpr std::size_t first_level_cache = 40'000;
        by_columns_ = detail::plan_by_columns(shapes, sizeof(float));
        overflows_cache_ = count_parameters(shapes) * sizeof(float) > first_level_cache;
    }

    /// With weights of 32 bits, the layer is in float.
    cycles operator()(const step& dense, int bits) const {
        const layer_shape whole = shape_of(dense);
        const layer_shape words{kernels::divide_up(whole.inputs, static_cast<std::size_t>(32 / bits)), whole.neurons};
        const std::size_t group = detail::plan_group(words, sizeof(float));
        const double call = detail::row_cycles(words, group, sizeof(float), false) * (overflows_cache_ ? 2 : 1);
        const double batch = by_columns_ ? static_cast<double>(words.weight_count()) / 32
                                         : detail::row_cycles(words, group, sizeof(float), true);
        const activation before = activation_of(code_.steps[dense.operands.front()]);
        if (bits == 32) {
            const bool skips_zeros = before == activation::relu && group == 1;
            return {skips_zeros ? 0.8 * call : call, batch};
        }
        // Integers also round the inputs and scale the sums. Unbounded inputs first wait for their row's peak.
        const auto inputs = static_cast<double>(whole.inputs);
        const auto neurons = static_cast<double>(whole.neurons);
        if (is_bounded(before)) return {call + (inputs + neurons) / 16 + 25, batch + (inputs + neurons) / 16};
        const double converting = inputs / 8 + neurons / 16;
        return {call + converting + 60, batch + converting + (by_columns_ ? 0 : 8)};
    }

private:
    layer_shape shape_of(const step& dense) const {
        return {code_.steps[dense.operands.front()].width, dense.width, activation_of(dense)};
    }

    const program& code_;
    bool by_columns_ = false;
    bool overflows_cache_ = false;
};

class offer_collector {
public:
    offer_collector(const program& code, std::span<const double> inputs) : code_(code), cost_(code) {
        visit_steps(code, inputs, [&](step_id id, const operand_values& operand) {
            if (!std::holds_alternative<dense_step>(code.steps[id].kind)) return;
            offer_rough_activation(id);
            // Only the vector kernels gain from integers inside a float program.
            if (code.style == code_style::vector) offer_integers(id, operand);
        });
    }

    std::vector<offer> take() && {
        std::vector<offer> offers;
        offers.reserve(offers_.size());
        for (auto& [key, each] : offers_) offers.push_back(std::move(each));
        return offers;
    }

private:
    const dense_step& dense_at(step_id id) const { return std::get<dense_step>(code_.steps[id].kind); }

    /// Shortcuts are of one kind if they have the same bits, which are 0 for a rough activation.
    void add(shortcut cheaper, int bits, double saving) {
        const std::size_t group = dense_at(cheaper.at).layer * most_groups / code_.layers.size();
        offer& together = offers_[{group, bits}];
        together.shortcuts.push_back(std::move(cheaper));
        together.saving += saving;
    }

    void offer_rough_activation(step_id id) {
        const auto& op = std::get<activation_op>(dense_at(id).activation.function);
        const function_facts& facts = facts_of(op.function);
        if (facts.rough_formula.empty() || op.alpha) return;
        const double vectors = static_cast<double>(code_.steps[id].width) / 16 + 1;
        add({id}, 0, facts.cycles * vectors);
    }

    void offer_integers(step_id id, const operand_values& operand) {
        const step& dense = code_.steps[id];
        const layer& in_float = *code_.layers[dense_at(id).layer];
        if (in_float.inputs > most_inputs_in_integers) return;
        const bool has_bounded_inputs = is_bounded(activation_of(code_.steps[dense.operands.front()]));
        const cycles as_it_is = cost_(dense, 32);
        double best = as_it_is.in_call + as_it_is.in_batch;
        for (const int bits : {16, 8}) {
            const cycles narrower = cost_(dense, bits);
            const double total = std::min(narrower.in_call, as_it_is.in_call) + narrower.in_batch;
            if (total >= best) continue;
            layer encoded{
                in_float.name, in_float.comment, in_float.inputs, in_float.neurons,
                encode_dynamically(std::get<float_encoding>(in_float.encoding), bits, operand(), has_bounded_inputs)};
            const bool for_batches_only = narrower.in_call >= as_it_is.in_call;
            if (for_batches_only) {
                encoded.name += "_for_batches";
                encoded.comment = "The same layer in integers, which are faster in a batch.";
            }
            add({id, std::make_shared<const layer>(std::move(encoded)), for_batches_only, has_bounded_inputs}, bits,
                best - total);
            best = total;
        }
    }

    const program& code_;
    product_cost cost_;
    std::map<std::pair<std::size_t, int>, offer> offers_;
};

int bits_of(const layer& dense) {
    const auto* const integers = std::get_if<dynamic_encoding>(&dense.encoding);
    return integers == nullptr ? 32 : integers->bits;
}

void take_integers(program& code, dense_step& dense, const shortcut& cheaper) {
    const int bits_now = bits_of(*code.layers[dense.layer_for_batches.value_or(dense.layer)]);
    if (bits_now <= bits_of(*cheaper.in_integers)) return;
    dense.has_bounded_inputs = cheaper.has_bounded_inputs;
    if (!cheaper.for_batches_only) {
        code.layers[dense.layer] = cheaper.in_integers;
        dense.layer_for_batches.reset();
        return;
    }
    dense.layer_for_batches = code.layers.size();
    code.layers.push_back(cheaper.in_integers);
}

/// Drops the layers that another has replaced, and puts each layer for batches after its own.
void renumber_layers(program& code) {
    std::vector<std::shared_ptr<const layer>> kept;
    const auto keep = [&](layer_id& id) {
        kept.push_back(code.layers[id]);
        id = kept.size() - 1;
    };
    for (step& each : code.steps) {
        auto* const dense = std::get_if<dense_step>(&each.kind);
        if (dense == nullptr) continue;
        keep(dense->layer);
        if (dense->layer_for_batches) keep(*dense->layer_for_batches);
    }
    code.layers = std::move(kept);
}

}  // namespace

std::vector<offer> offers_for(const program& code, std::span<const double> inputs) {
    return offer_collector(code, inputs).take();
}

program with_offer(program code, const offer& taken) {
    for (const shortcut& cheaper : taken.shortcuts) {
        auto& dense = std::get<dense_step>(code.steps[cheaper.at].kind);
        if (cheaper.in_integers) {
            take_integers(code, dense, cheaper);
        } else {
            dense.activation.is_rough = true;
        }
    }
    renumber_layers(code);
    return code;
}

}  // namespace netbake::generator
