#ifndef NETBAKE_KERNELS_PACKING_HPP
#define NETBAKE_KERNELS_PACKING_HPP

/// Where a dense layer's weights are stored. The order is the same for every instruction set.
///
/// A line holds the weights from one input to every neuron, so a vector of neurons takes one load. Lines are cut into
/// panels of 128 bytes across, and each panel is stored whole, so that a kernel reads a few unbroken streams. The last
/// panel's lines are padded with zeros to whole vectors. For 3 inputs and 40 neurons in float, with n.i for the weight
/// from input i to neuron n:
///
///               first panel, at 0           last panel, at 96
///     line 0    0.0  1.0  ...  31.0         32.0  ...  39.0  and 8 zeros
///     line 1    0.1  1.1  ...  31.1         32.1  ...  39.1  and 8 zeros
///     line 2    0.2  1.2  ...  31.2         32.2  ...  39.2  and 8 zeros
///
/// A layer with few neurons would leave most lanes empty. So its lines can hold a group of 2 or 4 neighbouring inputs
/// for each neuron in turn. For 8 inputs and 2 neurons, in groups of 4:
///
///     line 0    0.0  0.1  0.2  0.3  1.0  1.1  1.2  1.3
///     line 1    0.4  0.5  0.6  0.7  1.4  1.5  1.6  1.7
///
/// With one neuron, that leaves the weights side by side in the order of the inputs.

#include "layer.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Two lines of the cache, which x86 processors fetch together.
inline constexpr size_t panel_bytes = 128;

/// The order of a layer's weights. A line holds those from a `group` of inputs, for one neuron after another, and a
/// position counts along it. Lines are cut into panels, and each panel is stored whole.
struct packing {
    size_t inputs;
    size_t neurons;
    size_t group;
    size_t number_bytes;

    constexpr size_t lines() const noexcept { return divide_up(inputs, group); }
    constexpr size_t line_width() const noexcept { return neurons * group; }
    constexpr size_t panel_width() const noexcept { return panel_bytes / number_bytes; }

    /// The bytes of the widest vector that reads a line.
    constexpr size_t vector_bytes() const noexcept { return covering_bytes(line_width() * number_bytes); }

    /// From one line to the next, in the panel that holds a position.
    constexpr size_t step(size_t position) const noexcept {
        const size_t rest = line_width() - position / panel_width() * panel_width();
        return round_up(smaller(rest, panel_width()), vector_bytes() / number_bytes);
    }

    /// Where the first line has a position.
    constexpr size_t start(size_t position) const noexcept {
        return position / panel_width() * panel_width() * lines() + position % panel_width();
    }

    constexpr size_t index(size_t neuron, size_t input) const noexcept {
        const size_t position = neuron * group + input % group;
        return start(position) + input / group * step(position);
    }

    /// The lengths of the arrays, with their padding.
    constexpr size_t weight_count() const noexcept {
        return padded_width(index(neurons - 1, inputs - 1) + 1, number_bytes);
    }
    constexpr size_t bias_count() const noexcept { return padded_width(neurons, number_bytes); }
};

template <class Layer>
inline constexpr packing packing_of{Layer::inputs, Layer::neurons, Layer::group, sizeof(*Layer::bias)};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
