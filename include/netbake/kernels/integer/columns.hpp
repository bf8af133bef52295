#pragma once

/// The product of a quantised layer, in a pass by columns. Each lane is a row, and so has a peak of its own.

#include "../columns/dense.hpp"
#include "layer.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Stores the words of the vector of rows from r on, and returns their peaks.
template <class Pass, class Layer, class In, class V = typename Pass::vector>
NETBAKE_INLINE inline V quantise_columns(Layer layer, In in, size_t r, std::uint32_t* words) noexcept {
    constexpr size_t word_count = decltype(layer.words)::inputs;
    const float* const x = in.data + Pass::template place<In::width>(r);
    const auto read = [&](size_t i) NETBAKE_INLINE {
        if (i >= In::width) return V{};
        const V given = load<V>(x + i * Pass::height);
        return Layer::has_bounded_inputs ? given : given * layer.gain[i];
    };
    V peaks = splat<V>(1);
    if constexpr (!Layer::has_bounded_inputs) {
        peaks = splat<V>(double{least_peak});
        for_each_item<In::width, 8>([&](size_t i) NETBAKE_INLINE { peaks = raise_peak(peaks, read(i)); });
    }
    const V scale = input_reach(Layer::terms) / peaks;
    for_each_item<word_count, 2>([&](size_t j) NETBAKE_INLINE {
        const auto column = pack_words<Layer::terms, false>(read, j * Layer::terms, scale);
        store(words + Pass::template place<word_count>(r) + j * Pass::height, column);
    });
    // 0 times an input keeps a NaN.
    return Layer::has_bounded_inputs ? 1 + 0 * read(0) : peaks;
}

template <class Pass, class Words, size_t Inputs, size_t Terms, bool Bounded, class In, class Start, class Finish>
NETBAKE_INLINE inline void multiply_columns(Pass pass, quantised_layer<Words, Inputs, Terms, Bounded> layer, In in,
                                            Start start, Finish finish) noexcept {
    using V = typename Pass::vector;
    using Product = integer_product<Terms>;
    typename Pass::template buffer<Words::inputs, std::uint32_t> words;
    typename Pass::template buffer<1> peaks;
    for (size_t r = 0; r < pass.rows(); r += lanes_in<V>)
        store(peaks.data + r, quantise_columns<Pass>(layer, in, r, words.data));

    const auto first_sum = [&](size_t n)
                               NETBAKE_INLINE { return Product::input_offset == 0 ? 0 : layer.words.bias[n]; };
    const auto scale_back = [&](bits_of<V> sums, size_t n, size_t top, size_t r) NETBAKE_INLINE {
        finish(as_floats<V>(sums) * (load<V>(peaks.data + top + r) * layer.unit[n]) + start(n), n, top, r);
    };
    multiply_columns<Product>(pass, layer.words, column_view<std::uint32_t, Words::inputs>{words.data}, first_sum,
                              scale_back);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
