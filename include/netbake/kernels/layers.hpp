#pragma once

#include "shuffle.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Where a dense layer's weights are stored; the same for every instruction set.
///
/// A line holds the weights of a `group` of neighbouring inputs, for one neuron after another; groups of several
/// inputs fill the lanes that a narrow layer would leave empty. Lines are cut into panels of 128 bytes across, and each
/// panel is stored whole, so that any tile reads its weights as a few unbroken streams.
struct packing {
    size_t inputs, neurons, group, number_bytes;

    constexpr size_t lines() const noexcept { return divide_up(inputs, group); }
    constexpr size_t across() const noexcept { return neurons * group; }
    constexpr size_t panel() const noexcept { return 128 / number_bytes; }

    /// The step from one line to the next, at a position across the lines.
    constexpr size_t step(size_t position) const noexcept {
        const size_t bytes = smaller(across() - position / panel() * panel(), panel()) * number_bytes;
        return round_up(bytes, across() * number_bytes > 32 ? 64 : 16) / number_bytes;
    }
    constexpr size_t start(size_t position) const noexcept {
        return position / panel() * panel() * lines() + position % panel();
    }
    constexpr size_t index(size_t neuron, size_t input) const noexcept {
        return start(neuron * group) + input / group * step(neuron * group) + input % group;
    }
    constexpr size_t padded(size_t count) const noexcept { return round_up(count, 64 / number_bytes); }
    constexpr size_t weight_count() const noexcept { return padded(index(neurons - 1, inputs - 1) + 1); }
    constexpr size_t bias_count() const noexcept { return padded(neurons); }
};

/// The stored weights from one input to a vector of neurons.
template <class V, class Layer>
NETBAKE_INLINE constexpr V line_of(const Layer& layer, size_t neuron, size_t input) noexcept {
    constexpr packing layout = Layer::layout;
    if constexpr (layout.group == 1 || lanes_in<V> == 1) {
        return load<V>(layer.weights + layout.index(neuron, input));
    } else {
        constexpr lane<V> unit[8]{0, 0, 0, 0, 1};
        const V wanted = repeat_group<V, layout.group>(unit + 4 - input % layout.group, lane_numbers<V>{});
        V groups[layout.group]{};
        NETBAKE_UNROLL
        for (size_t c = 0; c < layout.group; ++c) {
            const size_t at =
                smaller(neuron * layout.group + c * lanes_in<V>, (layout.across() - 1) / lanes_in<V> * lanes_in<V>);
            groups[c] = load<V>(layer.weights + layout.start(at) + input / layout.group * layout.step(at)) * wanted;
        }
        return merge_groups<layout.group>(groups, 0, lane_numbers<V>{});
    }
}

template <class T, size_t Inputs, size_t Neurons, class Activation, size_t Group = 1>
struct dense_layer {
    using product = plain_product;
    static constexpr packing layout{Inputs, Neurons, Group, sizeof(T)};

    alignas(larger(NETBAKE_VECTOR_BYTES, alignof(T))) T weights[layout.weight_count()];
    T bias[layout.bias_count()];
    Activation activation{};

    template <class V>
    NETBAKE_INLINE constexpr V line(size_t neuron, size_t input) const noexcept {
        return line_of<V>(*this, neuron, input);
    }
};

/// x - offset. It comes before any gain, to keep the digits of an input that is far from zero.
template <class T, size_t Width>
struct centring {
    static constexpr bool keeps_slopes = true;
    T offset[Width];

    template <class V, class Read>
    NETBAKE_INLINE constexpr V value(V x, Read read) const noexcept {
        return x - read(offset);
    }
    template <class V, class Read>
    NETBAKE_INLINE constexpr V slope(V /*x*/, Read /*read*/) const noexcept {
        return splat<V>(1);
    }
};

/// (x - offset) * gain + shift
template <class T, size_t Width>
struct scaling {
    static constexpr bool keeps_slopes = false;
    T offset[Width], gain[Width], shift[Width];

    template <class V, class Read>
    NETBAKE_INLINE constexpr V value(V x, Read read) const noexcept {
        return (x - read(offset)) * read(gain) + read(shift);
    }
    template <class V, class Read>
    NETBAKE_INLINE constexpr V slope(V /*x*/, Read read) const noexcept {
        return read(gain);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
