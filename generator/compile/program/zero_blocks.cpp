// Neurons that read the same inputs start as one block. Blocks are then merged greedily: first those that are linked by
// shared inputs, so that scattered zeros do not hide a diagonal block, and then any that are too small to pay.

#include "program/zero_blocks.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <numeric>
#include <utility>

#include <netbake/kernels/vector.hpp>

namespace netbake::generator {
namespace {

using block_list = std::vector<weight_block>;

position_list union_of(const position_list& a, const position_list& b) {
    position_list both;
    std::ranges::set_union(a, b, std::back_inserter(both));
    return both;
}

weight_block merged(const weight_block& a, const weight_block& b) {
    return {union_of(a.neurons, b.neurons), union_of(a.inputs, b.inputs)};
}

weight_block merged(const block_list& blocks) {
    weight_block whole;
    for (const weight_block& block : blocks) whole = merged(whole, block);
    return whole;
}

block_list group_by_inputs(const std::vector<position_list>& reads, const position_list& neurons) {
    std::map<position_list, position_list> readers;
    for (const std::size_t n : neurons) readers[reads[n]].push_back(n);
    block_list blocks;
    for (auto& [inputs, own] : readers) blocks.push_back({std::move(own), inputs});
    return blocks;
}

/// Sorts blocks into families, of which no two share an input. These are the connected components, by union-find.
std::vector<block_list> families_of(block_list blocks, std::size_t input_count) {
    position_list parent = all_positions(input_count);
    const auto root_of = [&](std::size_t input) {
        while (parent[input] != input) {
            parent[input] = parent[parent[input]];
            input = parent[input];
        }
        return input;
    };
    for (const weight_block& block : blocks) {
        for (const std::size_t input : block.inputs) parent[root_of(input)] = root_of(block.inputs.front());
    }
    // Neurons that read nothing have the last family.
    std::vector<block_list> families(input_count + 1);
    for (weight_block& block : blocks) {
        const std::size_t family = block.inputs.empty() ? input_count : root_of(block.inputs.front());
        families[family].push_back(std::move(block));
    }
    std::erase_if(families, [](const block_list& family) { return family.empty(); });
    return families;
}

class block_merger {
public:
    block_merger(std::size_t input_count, const block_prices& prices) : input_count_(input_count), prices_(prices) {}

    bool gains_by_picking(const weight_block& block) const {
        return cost_when_picking(block) < input_count_ * padded_neurons(block);
    }

    /// Each block in turn, from the most inputs to the fewest, joins the earlier one with which it saves the most.
    block_list merge_where_cheaper(block_list blocks) const {
        const weight_block whole = merged(blocks);
        const auto rank = [](const weight_block& block) {
            return std::pair(block.inputs.size(), block.neurons.front());
        };
        std::ranges::sort(blocks, std::greater{}, rank);
        block_list kept;
        for (const weight_block& block : blocks) {
            weight_block* partner = nullptr;
            std::size_t least_cost = cost_of(block) + 1;
            for (weight_block& earlier : kept) {
                const std::size_t added_cost = cost_of(merged(earlier, block)) - cost_of(earlier);
                if (added_cost >= least_cost) continue;
                least_cost = added_cost;
                partner = &earlier;
            }
            if (partner == nullptr) {
                kept.push_back(block);
            } else {
                *partner = merged(*partner, block);
            }
            if (kept.size() > most_blocks) return with_dearer_blocks().merge_where_cheaper(blocks);
        }
        std::size_t total = 0;
        for (const weight_block& block : kept) total += cost_of(block);
        return total < cost_of(whole) ? kept : block_list{whole};
    }

private:
    /// Each block has code of its own, which takes time to compile. This also bounds the search.
    static constexpr std::size_t most_blocks = 24;

    block_merger with_dearer_blocks() const {
        block_prices dearer = prices_;
        dearer.each_block *= 2;
        return {input_count_, dearer};
    }

    std::size_t padded_neurons(const weight_block& block) const {
        return kernels::round_up(block.neurons.size(), prices_.neuron_step);
    }

    std::size_t cost_when_picking(const weight_block& block) const {
        return block.inputs.size() * (padded_neurons(block) + prices_.each_pick);
    }

    std::size_t cost_of(const weight_block& block) const {
        return prices_.each_block + std::min(cost_when_picking(block), input_count_ * padded_neurons(block));
    }

    std::size_t input_count_;
    block_prices prices_;
};

}  // namespace

position_list all_positions(std::size_t count) {
    position_list all(count);
    std::iota(all.begin(), all.end(), 0);
    return all;
}

std::vector<weight_block> find_blocks(const std::vector<position_list>& reads, std::size_t input_count,
                                      const position_list& neurons, const block_prices& prices) {
    const block_merger merger(input_count, prices);
    block_list blocks;
    for (block_list& family : families_of(group_by_inputs(reads, neurons), input_count)) {
        std::ranges::move(merger.merge_where_cheaper(std::move(family)), std::back_inserter(blocks));
    }
    blocks = merger.merge_where_cheaper(std::move(blocks));
    for (weight_block& block : blocks) {
        if (block.inputs.empty()) block.inputs = {0};
        if (!merger.gains_by_picking(block)) block.inputs = all_positions(input_count);
    }
    std::ranges::sort(blocks, {}, &weight_block::neurons);
    return blocks;
}

}  // namespace netbake::generator
