#include "shortcuts/offers.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "layout/vector_layout.hpp"
#include "model/functions.hpp"
#include "program/interpreter.hpp"
#include "quantise/dynamic.hpp"
#include "shortcuts/product_cost.hpp"

namespace netbake::generator {
namespace {

/// Each offer costs runs of the whole program to judge, so a deep program's layers are offered in this many groups.
constexpr std::size_t most_groups = 8;

/// Beyond this, the sums of 16-bit products leave the weights too few bits.
constexpr std::size_t most_inputs_in_integers = 16384;

/// The cost model is rough, so integers must cost no more than this share of what they replace.
constexpr double paying_share = 0.9;

/// Offers are ranked by what they save with VNNI, where integers gain most. Other savings count for this much.
constexpr double weight_without_vnni = 0.02;

/// The activation that yields a step's values, and purelin where there is none.
activation activation_of(const step& each) {
    const formula* function = nullptr;
    if (const auto* const dense = std::get_if<dense_step>(&each.kind)) function = &dense->activation;
    if (const auto* const applied = std::get_if<apply_step>(&each.kind)) function = &applied->function;
    const auto* const op = function == nullptr ? nullptr : std::get_if<activation_op>(&function->function);
    return op == nullptr || op->alpha ? activation::purelin : op->function;
}

struct integer_gain {
    target_set targets{};
    bool is_everywhere = true;
    double saving = 0;
};

/// Where weights of so many bits are faster than the `usual` ones. The saving is over the best of all wider weights.
integer_gain gain_of(const product_cost& cost, const product_shape& product, int bits, int usual) {
    integer_gain gain;
    for (const kernels::instruction_sets instructions : x86_instruction_sets) {
        for (const bool is_batch : {false, true}) {
            const instruction_choice where{instructions, is_batch};
            const double cycles = cost(product, bits, where);
            if (cycles > paying_share * cost(product, usual, where)) {
                gain.is_everywhere = false;
                continue;
            }
            gain.targets.add(where);
            const double saved = std::min(cost(product, 32, where), cost(product, 2 * bits, where)) - cycles;
            gain.saving += std::max(saved, 0.0) * (instructions == kernels::on_vnni ? 1 : weight_without_vnni);
        }
    }
    return gain;
}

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
        const std::vector<double> inputs = operand();
        if (!std::ranges::all_of(inputs, fits_in_float)) return;
        const activation before = activation_of(code_.steps[dense.operands.front()]);
        const double zero_share =
            static_cast<double>(std::ranges::count(inputs, 0.0)) / static_cast<double>(inputs.size());
        const bool skips_zeros = vector_layout::kernel_of(code_, dense, in_float) == detail::row_kernel::zero_skipping;
        const product_shape product{{in_float.inputs, in_float.neurons}, skips_zeros, 1 - zero_share};
        const auto& weights = std::get<float_encoding>(in_float.encoding);
        const std::vector<input_spread> spreads = spreads_of(weights, inputs, facts_of(before).range);

        int usual = 32;
        for (const int bits : {16, 8}) {
            const integer_gain gain = gain_of(cost_, product, bits, usual);
            if (gain.saving == 0) continue;
            layer encoded{in_float.name, in_float.comment, in_float.inputs, in_float.neurons,
                          encode_dynamically(weights, bits, spreads, inputs)};
            std::optional<target_set> only_on;
            if (gain.is_everywhere) {
                usual = bits;
            } else {
                only_on = gain.targets;
                encoded.name += "_shortcut";
                encoded.comment = fmt::format("The same layer in {} bits, for where that is faster.", bits);
            }
            add({id, std::make_shared<const layer>(std::move(encoded)), only_on}, bits, gain.saving);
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
    const int bits = bits_of(*cheaper.in_integers);
    if (bits >= bits_of(*code.layers[dense.layer])) return;
    const bool has_fewest_bits = !dense.shortcut_layer || bits < bits_of(*code.layers[*dense.shortcut_layer]);
    if (!cheaper.only_on) {
        code.layers[dense.layer] = cheaper.in_integers;
        if (has_fewest_bits) dense = {dense.layer, dense.activation};
    } else if (has_fewest_bits) {
        dense.shortcut_layer = code.layers.size();
        dense.shortcut_targets = *cheaper.only_on;
        code.layers.push_back(cheaper.in_integers);
    }
}

/// Drops the layers that another has replaced, and puts each shortcut layer after its own.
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
        if (dense->shortcut_layer) keep(*dense->shortcut_layer);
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
