#pragma once

/// The layouts for the scalar kernels in templates/scalar/. layout.hpp says what each of these must do.
///
/// Plain code keeps a layer's weights row-major, apart from its biases. Tiled code takes the neurons in tiles whose
/// sums all stay in registers, and stores each tile as one unbroken stream:
///
/// - In floating point, a tile has its biases, then its weights from one input after another.
/// - In integers, a tile has its weights from one pair of inputs after another, packed into 32-bit words, and then a
///   factor and a bias for each neuron. The inputs and the neurons are padded to whole tiles.

#include <vector>

#include "layout/layout.hpp"

namespace netbake::generator::scalar_layout {

void lay_out(program& code);

/// Their names start with the layer's, and the first has the layer's comment.
std::vector<stored_array> arrays_of(const layer& dense, const program& code);

/// Whether a header holds only the upper half of this table. Plain code does that for an odd function, such as tanh,
/// which leaves half as much to review.
bool stores_half_of(array_id table, const program& code);

stack_size stack_of_call(const program& code);
stack_size stack_of_batch(const program& code);

/// Floating-point tiles of one size, side by side.
struct tile_run {
    std::size_t size = 0;
    std::size_t count = 0;
    std::size_t first_neuron = 0;
};

/// As few tiles as can be, of one size or of two that differ by one.
std::vector<tile_run> tiles_for(std::size_t neurons);

/// A count of an integer program's inputs or neurons, with the padding that its kernels need.
std::size_t padded(std::size_t count, const program& code);

}  // namespace netbake::generator::scalar_layout
