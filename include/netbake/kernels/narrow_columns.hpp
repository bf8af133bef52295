#pragma once

#include "columns.hpp"
#include "narrow.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <class Pass, size_t Inputs, size_t Neurons, class Activation, size_t Terms, size_t Group, bool Bounded,
          class Start, class Finish>
NETBAKE_INLINE inline void multiply_columns(
    Pass pass, const narrow_layer<Inputs, Neurons, Activation, Terms, Group, Bounded>& layer,
    column_view<float, Inputs> in, Start start, Finish finish) noexcept {
    using Layer = narrow_layer<Inputs, Neurons, Activation, Terms, Group, Bounded>;
    using V = typename Pass::vector;
    alignas(V) std::uint32_t words[Layer::words * Pass::height * Pass::most_tiles];
    alignas(V) float peaks[Pass::height * Pass::most_tiles];
    for (size_t r = 0; r < pass.rows(); r += lanes_in<V>) {
        const auto read = [&, x = in.data + Pass::template place<Inputs>(r)](size_t i) NETBAKE_INLINE {
            return i < Inputs ? load<V>(x + i * Pass::height) * (Bounded ? 1 : layer.gain[i]) : V{};
        };
        V peak = splat<V>(double{least_peak});
        for_each_item<8>(size_constant<Inputs>{},
                         [&](size_t i) NETBAKE_INLINE { peak = Layer::greater_size(peak, read(i)); });
        store(peaks + r, Bounded ? 1 + 0 * read(0) : peak);
        const V scale = input_reach(Terms) / (Bounded ? splat<V>(1) : peak);
        for_each_item<2>(size_constant<Layer::words>{}, [&](size_t j) NETBAKE_INLINE {
            store(words + Pass::template place<Layer::words>(r) + j * Pass::height,
                  Layer::template word_of<false>(read, j * Terms, scale));
        });
    }
    const auto first_sum = [&](size_t n)
                               NETBAKE_INLINE { return Layer::product::input_offset == 0 ? 0 : layer.start[n]; };
    multiply_columns(pass, layer, column_view<std::uint32_t, Layer::words>{words}, first_sum,
                     [&](bits_of<V> sum, size_t n, size_t tile, size_t r) NETBAKE_INLINE {
                         const V step = load<V>(peaks + tile + r) * layer.step[n];
                         finish(Layer::template as_number<V>(sum) * step + start(n), n, tile, r);
                     });
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
