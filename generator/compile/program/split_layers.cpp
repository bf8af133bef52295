// The blocks are planned from the last layer to the first, because a layer is best cut where its reader's blocks are:
// each of those then reads whole results, and nothing is picked. The steps are then rebuilt from the first to the last.

#include "program/split_layers.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "program/zero_blocks.hpp"
#include "quantise/fixed_point.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// The field that names the layer of a dense step of either kind, or null for any other step.
template <class Step>
auto* layer_field(Step& each) {
    auto* const in_floats = std::get_if<dense_step>(&each.kind);
    auto* const in_integers = std::get_if<integer_dense_step>(&each.kind);
    if (in_floats != nullptr) return &in_floats->layer;
    return in_integers != nullptr ? &in_integers->layer : nullptr;
}

template <class Number>
std::vector<position_list> nonzero_inputs(const std::vector<Number>& weights, std::size_t inputs) {
    std::vector<position_list> reads(weights.size() / inputs);
    for (std::size_t k = 0; k < weights.size(); ++k) {
        if (weights[k] != 0) reads[k / inputs].push_back(k % inputs);
    }
    return reads;
}

std::vector<position_list> nonzero_inputs(const layer& dense) {
    if (const float_encoding* const floats = dense.floats()) return nonzero_inputs(floats->weights, dense.inputs);
    return nonzero_inputs(std::get<fixed_encoding>(dense.encoding).weights, dense.inputs);
}

/// The numbers at these rows and columns of a row-major matrix.
template <class Number>
std::vector<Number> submatrix(const std::vector<Number>& numbers, const position_list& rows, std::size_t width = 1,
                              const position_list& columns = {0}) {
    std::vector<Number> chosen;
    chosen.reserve(rows.size() * columns.size());
    for (const std::size_t row : rows) {
        for (const std::size_t column : columns) chosen.push_back(numbers[row * width + column]);
    }
    return chosen;
}

layer part_of(const layer& whole, const position_list& neurons, const position_list& inputs) {
    layer part{whole.name, whole.comment, inputs.size(), neurons.size(), {}};
    if (const float_encoding* const floats = whole.floats()) {
        part.encoding =
            float_encoding{submatrix(floats->weights, neurons, whole.inputs, inputs), submatrix(floats->bias, neurons)};
    } else {
        const auto& fixed = std::get<fixed_encoding>(whole.encoding);
        part.encoding = fixed_encoding{submatrix(fixed.weights, neurons, whole.inputs, inputs),
                                       submatrix(fixed.factor, neurons), submatrix(fixed.bias, neurons)};
    }
    return part;
}

block_prices prices_for(const program& code) {
    // A vector does 16 multiply-adds at once, but picks one value at a time.
    if (code.style == code_style::vector) return {.each_block = 384, .each_pick = 32, .neuron_step = 16};
    // A block's calls take some 100 bytes of flash, and a position takes 4.
    if (!code.integers) return {.each_block = 32, .each_pick = 2};
    const bool is_tiled = code.style == code_style::tiled;
    return {.each_block = 96, .each_pick = 4, .neuron_step = is_tiled ? format_of(*code.integers).tile : 1};
}

/// For each dense step its blocks, and for any other step none.
using block_plan = std::vector<std::vector<weight_block>>;

std::vector<weight_block> blocks_within(const std::vector<position_list>& groups, const layer& dense,
                                        const block_prices& prices) {
    const std::vector<position_list> reads = nonzero_inputs(dense);
    std::vector<weight_block> blocks;
    for (const position_list& neurons : groups) {
        std::ranges::move(find_blocks(reads, dense.inputs, neurons, prices), std::back_inserter(blocks));
    }
    return blocks;
}

bool share_an_input(const std::vector<weight_block>& blocks) {
    std::set<std::size_t> seen;
    for (const weight_block& block : blocks) {
        for (const std::size_t input : block.inputs) {
            if (!seen.insert(input).second) return true;
        }
    }
    return false;
}

block_plan plan_blocks(const program& code) {
    std::vector<std::size_t> readers(code.steps.size());
    for (const step& each : code.steps) {
        for (const step_id operand : each.operands) ++readers[operand];
    }
    const block_prices with_picks = prices_for(code);
    block_prices without_picks = with_picks;
    without_picks.each_pick = 0;

    block_plan plan(code.steps.size());
    std::vector<std::vector<position_list>> wanted(
        code.steps.size());  // the groups of neurons that a step's reader takes
    for (step_id id = code.steps.size() - 1; id > 0; --id) {
        const step& each = code.steps[id];
        if (layer_field(each) == nullptr) continue;
        const layer& dense = *code.layers[*layer_field(each)];
        if (wanted[id].empty()) wanted[id] = {all_positions(dense.neurons)};

        const step_id source = each.operands.front();
        if (layer_field(code.steps[source]) != nullptr && readers[source] == 1) {
            plan[id] = blocks_within(wanted[id], dense, without_picks);
            if (!share_an_input(plan[id])) {
                for (const weight_block& block : plan[id]) wanted[source].push_back(block.inputs);
                continue;
            }
        }
        plan[id] = blocks_within(wanted[id], dense, with_picks);
    }
    return plan;
}

/// A new step, and the places that its values had in an old step's row.
struct piece {
    step_id id = 0;
    position_list places;
};

class layer_splitter {
public:
    explicit layer_splitter(const program& source) : source_(source), result_(source), pieces_(source.steps.size()) {
        result_.steps.clear();
        result_.layers.clear();
    }

    program run(const block_plan& plan) && {
        for (step_id id = 0; id < source_.steps.size(); ++id) {
            if (plan[id].empty()) {
                copy_step(id);
            } else {
                add_blocks(id, plan[id]);
            }
        }
        result_.output = whole_row(source_.output);
        return std::move(result_);
    }

private:
    void copy_step(step_id old) {
        step copy = source_.steps[old];
        for (step_id& operand : copy.operands) operand = whole_row(operand);
        pieces_[old] = {{result_.add(copy), all_positions(copy.width)}};
    }

    void add_blocks(step_id old, const std::vector<weight_block>& blocks) {
        const step& dense = source_.steps[old];
        const layer& whole = *source_.layers[*layer_field(dense)];
        for (const weight_block& block : blocks) {
            const piece inputs = gather(dense.operands.front(), block.inputs);
            layer part = part_of(whole, block.neurons, inputs.places);
            if (blocks.size() > 1) part.name += fmt::format("_part{}", pieces_[old].size() + 1);
            if (part.inputs != whole.inputs || part.neurons != whole.neurons) {
                result_.has_split_layers = true;
                part.comment += fmt::format(" This block of it has {} and {}.", counted(part.inputs, "input"),
                                            counted(part.neurons, "neuron"));
            }
            step product{dense.kind, {inputs.id}, part.neurons, dense.type};
            *layer_field(product) = result_.add(std::move(part));
            pieces_[old].push_back({result_.add(std::move(product)), block.neurons});
        }
    }

    /// An old step's values in their own order.
    step_id whole_row(step_id old) {
        const position_list all = all_positions(source_.steps[old].width);
        const piece joined = gather(old, all);
        return joined.places == all ? joined.id : pick(joined, all).id;
    }

    /// An old step's values at these places, in whichever order takes the least work.
    piece gather(step_id old, const position_list& places) {
        const auto is_wanted = [&](std::size_t place) { return std::ranges::binary_search(places, place); };
        std::vector<piece> parts;
        for (const piece& each : pieces_[old]) {
            position_list own = each.places;
            std::erase_if(own, std::not_fn(is_wanted));
            if (!own.empty()) parts.push_back(own == each.places ? each : pick(each, own));
        }
        // Joining in pairs copies each value the fewest times.
        while (parts.size() > 1) {
            std::vector<piece> pairs;
            for (std::size_t k = 0; k < parts.size(); k += 2)
                pairs.push_back(k + 1 < parts.size() ? join(parts[k], parts[k + 1]) : parts[k]);
            parts = std::move(pairs);
        }
        return parts.front();
    }

    piece join(piece first, const piece& second) {
        first.places.insert(first.places.end(), second.places.begin(), second.places.end());
        const auto [known, is_new] = joins_.try_emplace({first.id, second.id}, result_.steps.size());
        if (is_new) result_.add(step{join_step{}, {first.id, second.id}, first.places.size(), type_of(first)});
        return {known->second, std::move(first.places)};
    }

    piece pick(const piece& from, const position_list& places) {
        const auto [known, is_new] = picks_.try_emplace({from.id, places}, result_.steps.size());
        if (!is_new) return {known->second, places};
        std::map<std::size_t, std::size_t> position_of;
        for (std::size_t k = 0; k < from.places.size(); ++k) position_of[from.places[k]] = k;
        stored_array array{fmt::format("block_positions{}", picks_.size()),
                           element_type::u32,
                           {},
                           "The values that a step picks, counted from 0."};
        for (const std::size_t place : places) array.values.push_back(static_cast<double>(position_of.at(place)));
        const pick_step picking{result_.add(std::move(array))};
        return {result_.add(step{picking, {from.id}, places.size(), type_of(from)}), places};
    }

    element_type type_of(const piece& values) const { return result_.steps[values.id].type; }

    const program& source_;
    program result_;
    std::vector<std::vector<piece>> pieces_;  ///< for each old step
    std::map<std::pair<step_id, step_id>, step_id> joins_;
    std::map<std::pair<step_id, position_list>, step_id> picks_;
};

}  // namespace

program without_zero_blocks(const program& code) { return layer_splitter(code).run(plan_blocks(code)); }

}  // namespace netbake::generator
