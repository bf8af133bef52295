#pragma once

/// A Layer of a float network that multiplies in integers of 16 or 8 bits, by dynamic quantisation. Each row of inputs
/// is scaled to its own peak, so no input is ever clamped and no sum can overflow:
///
///     peak = max |x[i] * gain[i]|
///     q[i] = round(x[i] * gain[i] * input_reach / peak)
///     net[n] = (sum of weight[n][i] * q[i]) * unit[n] * peak + bias[n]

#include "../convert.hpp"
#include "../functions/magnitude.hpp"
#include "../layer.hpp"
#include "../rows/read.hpp"
#include "../shuffle.hpp"
#include "../tiles.hpp"
#include "product.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The integer that stands for a row's peak. Twelve bits leave a 32-bit sum room for 16-bit weights.
constexpr float input_reach(size_t terms) noexcept { return terms == 2 ? 2047 : 127; }

/// Stands in for the peak of a row of zeros.
inline constexpr float least_peak = 1e-30F;

/// The larger of a peak and |x|. It compares them as integers, among which NaN is the largest, and so reaches every
/// output.
template <class V>
NETBAKE_INLINE constexpr V raise_peak(V peak, V x) noexcept {
    using Integers = vec<std::int32_t, lanes_in<V>>;
    const auto old_bits = bit_cast<Integers>(peak);
    const auto new_bits = bit_cast<Integers>(magnitude(x));
    return bit_cast<V>(old_bits > new_bits ? old_bits : new_bits);
}

template <class V>
NETBAKE_INLINE constexpr V as_floats(bits_of<V> sums) noexcept {
    return convert_lanes<V>(bit_cast<vec<std::int32_t, lanes_in<V>>>(sums));
}

template <size_t First, class V, size_t... K>
NETBAKE_INLINE inline V every_other(V a, V b, std::index_sequence<K...>) noexcept {
    return shuffle<(2 * K + First)...>(a, b);
}

/// Scales and rounds the Count vectors from read(first) on, and makes a word of each Count neighbours. Those are
/// neighbours along the lanes, or else the same lane of each vector.
template <size_t Terms, bool AlongLanes, size_t Count = Terms, class V, class Read>
NETBAKE_INLINE constexpr bits_of<V> pack_words(Read read, size_t first, V scale) noexcept {
    if constexpr (Count == 1) {
        // Floats near 1.5 * 2^23 are one apart, so adding that rounds, and leaves the integer in the low bits.
        return bit_cast<bits_of<V>>(read(first) * scale + (0x1.8p23F + integer_product<Terms>::input_offset));
    } else {
        constexpr std::uint32_t half_bits = Count / 2 * 32 / Terms;
        constexpr std::uint32_t low_half = (std::uint32_t{1} << half_bits) - 1;
        const auto a = pack_words<Terms, AlongLanes, Count / 2>(read, first, scale);
        const auto b = pack_words<Terms, AlongLanes, Count / 2>(read, first + Count / 2, scale);
        if constexpr (AlongLanes && lanes_in<V> > 1) {
            const auto even = every_other<0>(a, b, lane_numbers<V>{});
            const auto odd = every_other<1>(a, b, lane_numbers<V>{});
            return (even & low_half) | (odd << half_bits);
        } else {
            return (a & low_half) | (b << half_bits);
        }
    }
}

/// Stores the words of row r, and returns its peak.
template <class Pass, class Layer, class In>
NETBAKE_INLINE constexpr float quantise_row(Layer layer, In in, size_t r, std::uint32_t* words) noexcept {
    constexpr size_t lanes = reading_lanes<Pass, In>;
    constexpr size_t last = (In::width - 1) / lanes;
    using V = vec<float, lanes>;
    const V rest = read_at<V>(in, r, size_constant<last * lanes>{});
    const auto read = [&](size_t c) NETBAKE_INLINE {
        if (c > last) return V{};
        const V given = c < last ? read_at<V>(in, r, c * lanes) : rest;
        return Layer::has_bounded_inputs ? given : given * load<V>(layer.gain + c * lanes);
    };
    V peak = splat<V>(1);
    if constexpr (!Layer::has_bounded_inputs) {
        peak = raise_peak(splat<V>(double{least_peak}), read(last));
        for_each_item<last, 8>([&](size_t c) NETBAKE_INLINE { peak = raise_peak(peak, read(c)); });
        peak = across_lanes(peak, [&](V a, V b) NETBAKE_INLINE { return raise_peak(a, b); }, lane_numbers<V>{});
    }
    const V scale = input_reach(Layer::terms) / peak;
    for_each_item<last / Layer::terms + 1, 4>([&](size_t j) NETBAKE_INLINE {
        store(words + j * lanes, pack_words<Layer::terms, true>(read, j * Layer::terms, scale));
    });
    // 0 times an input keeps a NaN.
    return Layer::has_bounded_inputs ? 1 + 0 * read_at<float>(in, r, size_t{0}) : first_lane(peak);
}

/// Quantises the rows, runs the kernel of the layer's words on them, and scales its sums back.
struct quantising_kernel {
    template <class Pass, class Layer, class In, class Start, class Finish>
    NETBAKE_INLINE static constexpr void multiply(Pass pass, Layer layer, In in, Start start, Finish finish) noexcept {
        using Words = decltype(layer.words);
        using Product = integer_product<Layer::terms>;
        using Buffer = typename Pass::template buffer<Words::inputs, std::uint32_t>;
        Buffer words;
        float peaks[Pass::height * Pass::most_tiles]{};
        for (size_t r = 0; r < pass.rows(); ++r)
            peaks[r] = quantise_row<Pass>(layer, in, r, words.data + r * Buffer::stride);

        const auto first_sums = [&](auto zeros, size_t n) NETBAKE_INLINE {
            return Product::input_offset == 0 ? zeros : load<decltype(zeros)>(layer.words.bias + n);
        };
        const auto scale_back = [&](auto sums, size_t r, size_t n) NETBAKE_INLINE {
            using V = vec<float, lanes_in<decltype(sums)>>;
            finish(as_floats<V>(sums) * (load<V>(layer.unit + n) * peaks[r]) + start(V{}, n), r, n);
        };
        const row_view<std::uint32_t, Words::inputs, Buffer::stride, true> quantised{words.data};
        Words::kernel::template multiply<Product>(pass, layer.words, quantised, first_sums, scale_back);
    }
};

/// Bounded inputs are all within -1 to 1, and all NaN if one is. Their peak is taken to be 1, and their gains too.
template <class Words, size_t Inputs, size_t Terms, bool Bounded>
struct quantised_layer {
    using kernel = quantising_kernel;
    static constexpr size_t inputs = Inputs;
    static constexpr size_t neurons = Words::neurons;
    static constexpr size_t terms = Terms;
    static constexpr bool has_bounded_inputs = Bounded;

    Words words;        ///< a dense_layer of words, whose bias takes back the product's input_offset
    const float* unit;  ///< what 1 in each neuron's sum stands for, at a peak of 1
    const float* bias;
    const float* gain;  ///< brings the inputs to like sizes
};

/// On a small layer, integers make up for the rounding of their inputs only in a batch, and only with VNNI.
template <class Pass, class Plain, class Quantised>
NETBAKE_INLINE constexpr auto faster_of(Pass /*pass*/, [[maybe_unused]] Plain plain,
                                        [[maybe_unused]] Quantised quantised) noexcept {
    if constexpr (has_vnni && Pass::height > 2) {
        return quantised;
    } else {
        return plain;
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
