#pragma once

/// A Layer of a float network that multiplies in integers of 16 or 8 bits. levels.hpp rounds its inputs, such that no
/// sum can overflow:
///
///     q[i] = round((x[i] * gain[i] + shift[i]) / excess)
///     net[n] = (sum of weight[n][i] * q[i]) * unit[n] * excess + bias[n]
///
/// The excess is 1 for a typical row.

#include "../convert.hpp"
#include "../layer.hpp"
#include "../rows/read.hpp"
#include "levels.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <class V>
NETBAKE_INLINE constexpr V as_floats(bits_of<V> sums) noexcept {
    return convert_lanes<V>(bit_cast<vec<std::int32_t, lanes_in<V>>>(sums));
}

/// Vector c of the first row, with zeros beyond its end.
template <class V, class In>
NETBAKE_INLINE constexpr V read_vector(In in, size_t c) noexcept {
    constexpr size_t last = (In::width - 1) / lanes_in<V>;
    return c < last ? read_at<V>(in, 0, c * lanes_in<V>) : read_at<V>(in, 0, size_constant<last * lanes_in<V>>{});
}

/// Stores the words of the first row after scaling it to its own peak, and returns its excess.
template <class V, size_t Terms, bool OfTangents, class In>
NETBAKE_APART constexpr float quantise_to_peak(In in, const float* gain, const float* origin,
                                               std::uint32_t* words) noexcept {
    constexpr size_t vectors = divide_up(In::width, lanes_in<V>);
    const auto unrounded = [&](size_t c) NETBAKE_INLINE {
        const V shift = OfTangents ? V{} : load<V>(origin + c * lanes_in<V>) - level_origin(Terms);
        return read_vector<V>(in, c) * load<V>(gain + c * lanes_in<V>) + shift;
    };
    constexpr double least_peak = 1e-30;  // stands in for that of a row of zeros
    V peak = splat<V>(least_peak);
    for_each_item<vectors, 4>([&](size_t c) NETBAKE_INLINE { peak = raise_peak(peak, unrounded(c)); });
    peak = across_lanes(peak, [&](V a, V b) NETBAKE_INLINE { return raise_peak(a, b); }, lane_numbers<V>{});
    const V excess = excess_of<Terms>(peak);
    const V scale = 1 / excess;
    store_words<Terms, vectors>(
        words, [&](size_t c) NETBAKE_INLINE { return level_in<Terms>(unrounded(c) * scale + level_origin(Terms)); });
    return first_lane(excess);
}

/// Stores the words of the first row, and returns its excess.
template <class Pass, class Layer, class In>
NETBAKE_INLINE constexpr float quantise_row(Layer layer, In in, std::uint32_t* words) noexcept {
    constexpr size_t lanes = reading_lanes<Pass, In>;
    using V = vec<float, lanes>;
    if constexpr (!Layer::takes_tangents) {
        bits_of<V> gathered{};
        store_words<Layer::terms, divide_up(In::width, lanes)>(words, [&](size_t c) NETBAKE_INLINE {
            const V sum = read_vector<V>(in, c) * load<V>(layer.gain + c * lanes) + load<V>(layer.origin + c * lanes);
            gathered |= level_in<Layer::terms>(sum);
            return level_in<Layer::terms>(sum);
        });
        if (!any_strays<Layer::terms>(gathered)) return 1;
    }
    return quantise_to_peak<V, Layer::terms, Layer::takes_tangents>(in, layer.gain, layer.origin, words);
}

/// Quantises the rows, runs the kernel of the layer's words on them, and scales its sums back.
struct quantising_kernel {
    template <class Pass, class Layer, class In, class Start, class Finish>
    NETBAKE_INLINE static constexpr void multiply(Pass pass, Layer layer, In in, Start start, Finish finish) noexcept {
        using Words = decltype(layer.words);
        using Product = integer_product<Layer::terms>;
        using Buffer = typename Pass::template buffer<Words::inputs, std::uint32_t>;
        Buffer words;
        float excesses[Pass::height * Pass::most_tiles]{};
        for (size_t r = 0; r < pass.rows(); ++r)
            excesses[r] = quantise_row<Pass>(layer, In{in.data + r * In::stride}, words.data + r * Buffer::stride);

        const auto first_sums = [&](auto zeros, size_t n) NETBAKE_INLINE {
            return Product::inputs_are_signed ? zeros : load<decltype(zeros)>(layer.words.bias + n);
        };
        const auto scale_back = [&](auto sums, size_t r, size_t n) NETBAKE_INLINE {
            using V = vec<float, lanes_in<decltype(sums)>>;
            finish(as_floats<V>(sums) * (load<V>(layer.unit + n) * excesses[r]) + start(V{}, n), r, n);
        };
        const row_view<std::uint32_t, Words::inputs, Buffer::stride, true> quantised{words.data};
        Words::kernel::template multiply<Product>(pass, layer.words, quantised, first_sums, scale_back);
    }
};

/// Tangents have no typical size, so they take no shift, and each row of them is scaled to its own peak.
template <class Words, size_t Inputs, size_t Terms, bool OfTangents = false>
struct quantised_layer {
    using kernel = quantising_kernel;
    static constexpr size_t inputs = Inputs;
    static constexpr size_t neurons = Words::neurons;
    static constexpr size_t terms = Terms;
    static constexpr bool takes_tangents = OfTangents;

    Words words;        ///< a dense_layer of words, whose bias takes back the reach that unsigned inputs have added
    const float* unit;  ///< what 1 in each neuron's sum stands for
    const float* bias;
    const float* gain;
    const float* origin;  ///< each input's shift plus level_origin, which also fills the padding
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
