#pragma once

/// Finds the blocks of a layer's weights that are worth running: those that are left when its zeros are cut away.
/// A block's neurons and inputs need not be neighbours, so their order in the layer does not matter.

#include <cstddef>
#include <vector>

namespace netbake::generator {

/// Places in a row of values.
using position_list = std::vector<std::size_t>;

/// Some of a layer's neurons, and inputs beyond which all their weights are zero. Both are in rising order.
struct weight_block {
    position_list neurons;
    position_list inputs;
};

/// What a block costs, in multiply-adds.
struct block_prices {
    std::size_t each_block = 0;   ///< for its code, and for joining its results to the others'
    std::size_t each_pick = 0;    ///< for each input, unless the block reads all of them
    std::size_t neuron_step = 1;  ///< the kernels pad its neurons to a multiple of this
};

/// Cuts these neurons into blocks where that is cheaper. `reads[n]` has the inputs whose weights to neuron n are not
/// zero, out of `input_count`. Every neuron is in one block, and every block has an input.
std::vector<weight_block> find_blocks(const std::vector<position_list>& reads, std::size_t input_count,
                                      const position_list& neurons, const block_prices& prices);

/// From 0 to count - 1.
position_list all_positions(std::size_t count);

}  // namespace netbake::generator
