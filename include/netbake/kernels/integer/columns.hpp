#pragma once

/// The product of a quantised layer, in a pass by columns. Each lane is a row, and so has an excess of its own.

#include "../columns/dense.hpp"
#include "layer.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Stores the words of a vector of rows, whose levels for input i are levels(i). Columns are Height apart.
template <size_t Terms, size_t Inputs, size_t Height, class Levels>
NETBAKE_INLINE inline void store_word_columns(std::uint32_t* words, Levels levels) noexcept {
    const auto or_zeros = [&](size_t i) NETBAKE_INLINE { return i < Inputs ? levels(i) : decltype(levels(i)){}; };
    for_each_item<divide_up(Inputs, Terms), 2>(
        [&](size_t j) NETBAKE_INLINE { store(words + j * Height, pack_words<Terms, false>(or_zeros, j * Terms)); });
}

/// Stores the words and the excesses of a vector of rows, of which some stray. The others keep their levels.
template <size_t Terms, size_t Inputs, size_t Height>
NETBAKE_APART void quantise_stray_columns(const float* x, const float* gain, const float* origin, std::uint32_t* words,
                                          float* excesses) noexcept {
    using V = vec<float>;
    const auto unrounded = [&](size_t i) NETBAKE_INLINE {
        return load<V>(x + i * Height) * gain[i] + (origin[i] - level_origin(Terms));
    };
    const auto typical_level = [&](size_t i) NETBAKE_INLINE {
        return level_in<Terms>(load<V>(x + i * Height) * gain[i] + origin[i]);
    };
    V peaks{};
    bits_of<V> gathered{};
    for (size_t i = 0; i < Inputs; ++i) {
        peaks = raise_peak(peaks, unrounded(i));
        gathered |= typical_level(i);
    }
    const auto fits = gathered / (2 * level_reach(Terms)) == 0;
    const V excess = fits ? splat<V>(1) : excess_of<Terms>(peaks);
    const V scale = 1 / excess;
    store_word_columns<Terms, Inputs, Height>(words, [&](size_t i) NETBAKE_INLINE {
        return fits ? typical_level(i) : level_in<Terms>(unrounded(i) * scale + level_origin(Terms));
    });
    store(excesses, excess);
}

/// Stores the words and the excesses of the vector of rows at x.
template <size_t Height, class Layer>
NETBAKE_INLINE inline void quantise_columns(Layer layer, const float* x, std::uint32_t* words,
                                            float* excesses) noexcept {
    using V = vec<float>;
    bits_of<V> gathered{};
    store_word_columns<Layer::terms, Layer::inputs, Height>(words, [&](size_t i) NETBAKE_INLINE {
        const auto levels = level_in<Layer::terms>(load<V>(x + i * Height) * layer.gain[i] + layer.origin[i]);
        gathered |= levels;
        return levels;
    });
    store(excesses, splat<V>(1));
    if (any_strays<Layer::terms>(gathered))
        quantise_stray_columns<Layer::terms, Layer::inputs, Height>(x, layer.gain, layer.origin, words, excesses);
}

template <class Pass, class Words, size_t Inputs, size_t Terms, class In, class Start, class Finish>
NETBAKE_INLINE inline void multiply_columns(Pass pass, quantised_layer<Words, Inputs, Terms> layer, In in, Start start,
                                            Finish finish) noexcept {
    using V = typename Pass::vector;
    using Product = integer_product<Terms>;
    typename Pass::template buffer<Words::inputs, std::uint32_t> words;
    typename Pass::template buffer<1> excesses;
    for (size_t r = 0; r < pass.rows(); r += lanes_in<V>) {
        quantise_columns<Pass::height>(layer, in.data + Pass::template place<Inputs>(r),
                                       words.data + Pass::template place<Words::inputs>(r), excesses.data + r);
    }

    const auto first_sum = [&](size_t n)
                               NETBAKE_INLINE { return Product::inputs_are_signed ? 0 : layer.words.bias[n]; };
    const auto scale_back = [&](bits_of<V> sums, size_t n, size_t top, size_t r) NETBAKE_INLINE {
        finish(as_floats<V>(sums) * (load<V>(excesses.data + top + r) * layer.unit[n]) + start(n), n, top, r);
    };
    multiply_columns<Product>(pass, layer.words, column_view<std::uint32_t, Words::inputs>{words.data}, first_sum,
                              scale_back);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
