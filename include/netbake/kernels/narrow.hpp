#pragma once

#include "integer_product.hpp"
#include "rows.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The integer that stands for a row's largest input. Twelve bits leave the sums room for the weights.
constexpr float input_reach(size_t terms) noexcept { return terms == 2 ? 2047 : 127; }

template <size_t First, class V, size_t... K>
NETBAKE_INLINE inline V every_other(V a, V b, std::index_sequence<K...>) noexcept {
    return shuffle<(2 * K + First)...>(a, b);
}

/// A float layer that multiplies in integers of 32 / Terms bits. Each row is scaled to its own largest input, so none
/// is ever clamped.
/// Bounded inputs are within -1 to 1 already, and are all NaN if one is.
template <size_t Inputs, size_t Neurons, class Activation, size_t Terms, size_t Group, bool Bounded>
struct narrow_layer {
    using product = integer_product<Terms>;
    static constexpr size_t terms = Terms, words = divide_up(Inputs, Terms);
    static constexpr bool bounded = Bounded;
    static constexpr packing layout{words, Neurons, Group, 4};

    alignas(larger(NETBAKE_VECTOR_BYTES, 4)) std::uint32_t weights[layout.weight_count()];
    std::uint32_t start[layout.bias_count()];  ///< takes back the product's input_offset
    float step[layout.bias_count()], bias[layout.bias_count()];
    float gain[layout.padded(Inputs)];  ///< brings the inputs to like sizes
    Activation activation{};

    template <class V>
    NETBAKE_INLINE constexpr V line(size_t neuron, size_t input) const noexcept {
        const auto word = line_of<bits_of<V>>(*this, neuron, input / Terms);
        return as_number<V>(product::term(word, input % Terms)) * load<V>(step + neuron) *
               (gain[input] * input_reach(Terms));
    }

    template <class V>
    NETBAKE_INLINE static constexpr V as_number(bits_of<V> sum) noexcept {
        return convert_lanes<V>(bit_cast<vec<std::int32_t, lanes_in<V>>>(sum));
    }

    /// Compares as integers, among which NaN is the largest. It then reaches every output.
    template <class V>
    NETBAKE_INLINE static constexpr V greater_size(V peak, V x) noexcept {
        using I = vec<std::int32_t, lanes_in<V>>;
        const I a = bit_cast<I>(peak), b = bit_cast<I>(magnitude(x));
        return bit_cast<V>(a > b ? a : b);
    }

    /// Rounds Count vectors from read(first) on, and makes one word of each Count neighbours: those in a row of lanes,
    /// or those in the same lane. Adding the large constant leaves the integer in the low bits.
    template <bool AlongLanes, size_t Count = Terms, class V, class Read>
    NETBAKE_INLINE static constexpr bits_of<V> word_of(Read read, size_t first, V scale) noexcept {
        if constexpr (Count == 1) {
            return bit_cast<bits_of<V>>(read(first) * scale + (0x1.8p23F + product::input_offset));
        } else {
            constexpr std::uint32_t bits = Count / 2 * 32 / Terms, low_bits = (1U << bits) - 1;
            const auto a = word_of<AlongLanes, Count / 2>(read, first, scale);
            const auto b = word_of<AlongLanes, Count / 2>(read, first + Count / 2, scale);
            if constexpr (AlongLanes && lanes_in<V> > 1) {
                return (every_other<0>(a, b, lane_numbers<V>{}) & low_bits) | every_other<1>(a, b, lane_numbers<V>{})
                                                                                  << bits;
            } else {
                return (a & low_bits) | b << bits;
            }
        }
    }
};

/// On a small layer, integers make up for the rounding of their inputs only in a batch, and only with VNNI.
template <class Pass, class Plain, class Narrow>
NETBAKE_INLINE constexpr const auto& faster_of(Pass /*pass*/, const Plain& plain, const Narrow& narrow) noexcept {
    if constexpr (Pass::height <= 2 || !has_vnni) {
        return plain;
    } else {
        return narrow;
    }
}

/// Stands in for the peak of a row of zeros.
inline constexpr float least_peak = 1e-30F;

/// Stores a row's words, and returns its peak.
template <class Pass, size_t Inputs, size_t Stride, class Layer>
NETBAKE_INLINE constexpr float narrow_row(const Layer& layer, const float* x, std::uint32_t* words) noexcept {
    constexpr size_t lanes = filled_lanes<Pass, Inputs>, last = (Inputs - 1) / lanes;
    using V = vec<float, lanes>;
    const V rest = last_values<V, Inputs, Stride>(x);
    const auto read = [&](size_t c) NETBAKE_INLINE {
        if (c > last) return V{};
        const V given = c < last ? load<V>(x + c * lanes) : rest;
        return Layer::bounded ? given : given * load<V>(layer.gain + c * lanes);
    };
    const auto greater = [](V a, V b) NETBAKE_INLINE { return Layer::greater_size(a, b); };
    V peak = greater(splat<V>(double{least_peak}), read(last));
    for_each_item<8>(size_constant<last>{}, [&](size_t c) NETBAKE_INLINE { peak = greater(peak, read(c)); });
    peak = across_lanes(peak, greater, lane_numbers<V>{});
    const V scale = input_reach(Layer::terms) / (Layer::bounded ? splat<V>(1) : peak);
    for_each_item<4>(size_constant<last / Layer::terms + 1>{}, [&](size_t j) NETBAKE_INLINE {
        store(words + j * lanes, Layer::template word_of<true>(read, j * Layer::terms, scale));
    });
    return Layer::bounded ? 1 + 0 * x[0] : first_lane(peak);
}

template <class Pass, size_t Inputs, size_t Neurons, class Activation, size_t Terms, size_t Group, bool Bounded,
          size_t Stride, bool Sparse, class Start, class Finish>
NETBAKE_INLINE constexpr void multiply_rows(
    Pass pass, const narrow_layer<Inputs, Neurons, Activation, Terms, Group, Bounded>& layer,
    row_view<float, Inputs, Stride, Sparse> in, Start start, Finish finish) noexcept {
    using Layer = narrow_layer<Inputs, Neurons, Activation, Terms, Group, Bounded>;
    using Words = typename Pass::template buffer<Layer::words, Pass::most_rows, std::uint32_t>;
    Words words;
    float peaks[Pass::most_rows]{};
    for (size_t r = 0; r < pass.rows(); ++r) {
        peaks[r] = narrow_row<Pass, Inputs, Stride>(layer, in.data + r * Stride, words.data + r * Words::stride);
    }
    const auto first_sum = [&](auto v, size_t n) NETBAKE_INLINE {
        return Layer::product::input_offset == 0 ? v : load<decltype(v)>(layer.start + n);
    };
    multiply_rows(pass, layer, row_view<std::uint32_t, Layer::words, Words::stride>{words.data}, first_sum,
                  [&](auto sum, size_t r, size_t n) NETBAKE_INLINE {
                      using V = vec<float, lanes_in<decltype(sum)>>;
                      const V step = load<V>(layer.step + n) * peaks[r];
                      finish(Layer::template as_number<V>(sum) * step + start(V{}, n), r, n);
                  });
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
