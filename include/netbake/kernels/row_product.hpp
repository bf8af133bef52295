#pragma once

#include "layers.hpp"
#include "shuffle.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Rows of Width values, Stride apart. What lies between them can be read, and means nothing.
/// In Sparse rows, about half the values are zero.
template <class T, size_t Width, size_t Stride, bool Sparse = false>
struct row_view {
    using number = T;
    static constexpr size_t width = Width, stride = Stride;

    const T* data;
};

/// The weights that a tile reads: vector c of each line. From vector Narrow on, they are in a narrower panel.
template <class Product, class V, size_t Lines, size_t Narrow, size_t NarrowStep, class T = lane<V>>
struct weight_strip {
    using product = Product;

    const T* data;

    NETBAKE_INLINE constexpr V operator()(size_t line, size_t c) const noexcept { return load<V>(at(line, c)); }
    NETBAKE_INLINE constexpr const T* at(size_t line, size_t c) const noexcept {
        constexpr size_t panel = 128 / sizeof(T), vectors = 128 / sizeof(V);
        return data + c / vectors * panel * Lines + c % vectors * lanes_in<V> +
               line * (c < Narrow ? panel : NarrowStep);
    }
};

/// Repeats a group of inputs across a vector. Only Count of them exist, and the others become zero.
template <class V, size_t Group, size_t Count, bool ReadableBeyond, class T>
NETBAKE_INLINE constexpr V input_group(const T* x) noexcept {
    if constexpr (Count == Group) {
        return repeat_group<V, Group>(x, lane_numbers<V>{});
    } else if constexpr (ReadableBeyond || Count == 1 || 2 * Count * sizeof(T) == 16) {
        constexpr size_t read = ReadableBeyond ? Group : Count;
        return keep_lanes<Count, Group>(repeat_group<V, read>(x, lane_numbers<V>{}), lane_numbers<V>{});
    } else {
        V inputs{};
        NETBAKE_UNROLL
        for (size_t k = 0; k < lanes_in<V>; ++k) inputs[k] = k % Group < Count ? x[k % Group] : T{};
        return inputs;
    }
}

template <size_t Count, class V, size_t... K>
NETBAKE_INLINE inline V move_to_front(V v, std::index_sequence<K...>) noexcept {
    return shuffle<(K + sizeof...(K) - Count)...>(v, V{});
}

/// The last vector of a row, with zeros beyond the row's end.
template <class V, size_t Width, size_t Stride, class T>
NETBAKE_INLINE constexpr V last_values(const T* row) noexcept {
    constexpr size_t lanes = lanes_in<V>, whole = (Width - 1) / lanes * lanes;
    if constexpr (Stride % lanes != 0 && Width > lanes) {
        return move_to_front<Width - whole>(load<V>(row + Width - lanes), lane_numbers<V>{});
    } else {
        return input_group<V, lanes, Width - whole, (Stride % lanes == 0)>(row + whole);
    }
}

#if defined(__GNUC__) && defined(__arm__) && defined(__ARM_FEATURE_FMA) && defined(__OPTIMIZE__)
/// Compilers would load the eight weights one by one.
template <size_t Group>
NETBAKE_INLINE inline bool add_eight(float (&s)[8], const float* w, const float* x) noexcept {
    __asm__(
        "vldmia %[w], {s24-s31}\n"
        "vfma.f32 %0, s24, %[a]\n vfma.f32 %1, s25, %[b]\n vfma.f32 %2, s26, %[c]\n vfma.f32 %3, s27, %[d]\n"
        "vfma.f32 %4, s28, %[a]\n vfma.f32 %5, s29, %[b]\n vfma.f32 %6, s30, %[c]\n vfma.f32 %7, s31, %[d]"
        : "+&t"(s[0]), "+&t"(s[1]), "+&t"(s[2]), "+&t"(s[3]), "+&t"(s[4]), "+&t"(s[5]), "+&t"(s[6]), "+&t"(s[7])
        : [w] "r"(w), [a] "t"(x[0]), [b] "t"(x[1 % Group]), [c] "t"(x[2 % Group]), [d] "t"(x[3 % Group]),
          "Uv"(*reinterpret_cast<const float(*)[8]>(w))
        : "s24", "s25", "s26", "s27", "s28", "s29", "s30", "s31");
    return true;
}
#endif
template <size_t Group, class Sums, class T>
NETBAKE_INLINE constexpr bool add_eight(Sums&, const T*, const T*) noexcept {
    return false;
}

/// Adds one line of weights, times its group of inputs, to the sums of each row. The tile's shorter side runs
/// fastest, since that is the one whose values are held in registers.
template <size_t Group, size_t Count, size_t Stride, class V, size_t Height, size_t Vectors, class Strip, class T>
NETBAKE_INLINE constexpr void add_line(V (&sums)[Height][Vectors], Strip weights, size_t line, const T* x) noexcept {
    x += line * Group;
    if constexpr (lanes_in<V> == 1) {
        if (Count == Group && !is_constant_evaluated() && add_eight<Group>(sums[0], weights.at(line, 0), x)) return;
        NETBAKE_UNROLL
        for (size_t c = 0; c < Vectors; ++c) {
            if (c % Group < Count)
                sums[0][c] = Strip::product::template multiply_add<false>(weights(line, c), x[c % Group], sums[0][c]);
        }
    } else {
        V inputs[Height]{}, factors[Vectors]{};
        NETBAKE_UNROLL
        for (size_t k = 0; k < Height * Vectors; ++k) {
            const size_t r = Height < Vectors ? k % Height : k / Vectors,
                         c = Height < Vectors ? k / Height : k % Vectors;
            if (c == 0) inputs[r] = input_group<V, Group, Count, (Stride % Group == 0)>(x + r * Stride);
            if (r == 0) factors[c] = keep_in_register<(Height > 1)>(weights(line, c));
            sums[r][c] = Strip::product::template multiply_add<(Height > 1)>(factors[c], inputs[r], sums[r][c]);
        }
    }
}

/// Adds all the lines. A small tile keeps several sets of sums, so that none waits for the one before.
template <size_t Group, size_t Inputs, size_t Stride, class V, size_t Height, size_t Vectors, class Strip, class T>
NETBAKE_INLINE constexpr void add_lines(V (&sums)[Height][Vectors], Strip weights, const T* x) noexcept {
    constexpr size_t lines = Inputs / Group, tile = Height * Vectors;
    constexpr size_t sets = lanes_in<V> == 1 ? 1 : larger(smaller(tile > 6 ? 1 : divide_up(8, tile), lines / 4), 1);
    constexpr size_t at_once = lines * tile <= 64 ? larger(lines, 1) : larger(sets, 2);
    V partial[sets][Height][Vectors]{};
    for_each_tile<at_once>(size_constant<lines>{}, [&](auto count, size_t first) NETBAKE_INLINE {
        NETBAKE_UNROLL
        for (size_t k = 0; k < decltype(count)::value; ++k) {
            add_line<Group, Group, Stride>(k % sets == 0 ? sums : partial[k % sets], weights, first + k, x);
        }
    });
    if constexpr (Inputs % Group != 0) add_line<Group, Inputs % Group, Stride>(sums, weights, lines, x);
    NETBAKE_UNROLL
    for (size_t k = tile; k < sets * tile; ++k) {
        sums[k % tile / Vectors][k % Vectors] += partial[k / tile][k % tile / Vectors][k % Vectors];
    }
}

#if defined(__SSE2__)
inline constexpr bool finds_zeros_quickly = true;
#else
inline constexpr bool finds_zeros_quickly = false;
#endif

/// A bit for each of Count values, set unless it is zero.
template <size_t Count, class T>
NETBAKE_INLINE inline std::uint64_t nonzero_bits(const T* x) noexcept {
    using V = vec<T, smaller(native_lanes<T>, 32 / sizeof(T))>;
    std::uint64_t bits = 0;
    NETBAKE_UNROLL
    for (size_t i = 0; i < Count; i += lanes_in<V>) {
        const V set = bit_cast<V>(load<V>(x + i) != V{});
        int signs = 0;
#if defined(__SSE2__)
        if constexpr (sizeof(V) == 16 && sizeof(T) == 4) signs = __builtin_ia32_movmskps(set);
        if constexpr (sizeof(V) == 16 && sizeof(T) == 8) signs = __builtin_ia32_movmskpd(set);
        if constexpr (sizeof(V) == 32 && sizeof(T) == 4) signs = __builtin_ia32_movmskps256(set);
        if constexpr (sizeof(V) == 32 && sizeof(T) == 8) signs = __builtin_ia32_movmskpd256(set);
#endif
        bits |= std::uint64_t{static_cast<unsigned>(signs)} << i;
    }
    return bits & ~std::uint64_t{} >> (64 - Count);
}

/// Runs all the rows of a pass through Vectors vectors of each line whose input is not zero, which is exact. Rows
/// cannot share loads, so they take turns on each block of lines while that is in the first-level cache.
template <class V, size_t Vectors, class Pass, class Strip, class In, class Start, class Finish>
NETBAKE_INLINE inline void multiply_nonzero(Pass pass, Strip weights, size_t neuron, In in, Start start,
                                            Finish finish) noexcept {
    V totals[Pass::most_rows][Vectors];
    const auto for_each_total = [&](auto f) NETBAKE_INLINE {
        for (size_t r = 0; r < pass.rows(); ++r) {
            NETBAKE_UNROLL
            for (size_t c = 0; c < Vectors; ++c) f(totals[r][c], r, neuron + c * lanes_in<V>);
        }
    };
    for_each_total([&](V& total, size_t, size_t n) NETBAKE_INLINE { total = start(V{}, n); });
    for_each_tile<(Pass::height == 1 ? 64 : 32)>(size_constant<In::width>{}, [&](auto count,
                                                                                 size_t first) NETBAKE_INLINE {
        for (size_t r = 0; r < pass.rows(); ++r) {
            const auto* const x = in.data + r * In::stride;
            V sums[1][Vectors];
            NETBAKE_UNROLL
            for (size_t c = 0; c < Vectors; ++c) sums[0][c] = totals[r][c];
            for (std::uint64_t bits = nonzero_bits<decltype(count)::value>(x + first); bits != 0; bits &= bits - 1) {
                add_line<1, 1, 0>(sums, weights, first + static_cast<unsigned>(__builtin_ctzll(bits)), x);
            }
            NETBAKE_UNROLL
            for (size_t c = 0; c < Vectors; ++c) totals[r][c] = sums[0][c];
        }
    });
    for_each_total(finish);
}

/// The most rows, out of `rows`, whose sums and operands all fit in registers.
constexpr size_t tile_height(size_t rows, size_t vectors) noexcept {
    size_t height = rows;
    const size_t free = register_count - (fuses_multiply_add ? 1 : 2);
    while (height > 1 && (rows % height != 0 || height * vectors + smaller(height, vectors) > free)) --height;
    return height;
}

/// Runs all the rows of a pass through Vectors vectors of each line, which begin at `neuron`.
template <class V, size_t Vectors, size_t Group, class Pass, class Strip, class T, size_t Inputs, size_t Stride,
          bool Sparse, class Start, class Finish>
NETBAKE_INLINE constexpr void multiply_strip(Pass pass, Strip weights, size_t neuron,
                                             row_view<T, Inputs, Stride, Sparse> in, Start start,
                                             Finish finish) noexcept {
    constexpr size_t height = tile_height(Pass::height, Vectors);
    for (size_t top = 0; top < pass.rows(); top += height) {
        V sums[height][Vectors]{};
        const size_t first = opaque_index<(height > 1)>(neuron);
        NETBAKE_UNROLL
        for (size_t k = 0; k < (Group == 1 ? height * Vectors : 0); ++k) {
            sums[k / Vectors][k % Vectors] = start(V{}, first + k % Vectors * lanes_in<V>);
        }
        add_lines<Group, Inputs, Stride>(sums, weights, in.data + top * Stride);
        NETBAKE_UNROLL
        for (size_t r = 0; r < height; ++r) {
            NETBAKE_UNROLL
            for (size_t c = 0; c < Vectors; c += Group) {
                const size_t n = first + c / Group * lanes_in<V>;
                const V sum = merge_groups<Group>(sums[r], c, lane_numbers<V>{});
                finish(Group == 1 ? sum : sum + start(V{}, n), top + r, n);
            }
        }
    }
}

/// A single neuron's weights lie side by side, so whole vectors of them meet whole vectors of inputs.
template <class Pass, class T, size_t Inputs, size_t Stride, bool Sparse, class Start, class Finish>
NETBAKE_INLINE inline void multiply_neuron(Pass pass, const T* weights, row_view<T, Inputs, Stride, Sparse> in,
                                           Start start, Finish finish) noexcept {
    using V = vec<T, smaller(Pass::lanes, packing{1, Inputs, 1, sizeof(T)}.step(0))>;
    for (size_t r = 0; r < pass.rows(); ++r) {
        V sums[1][1]{{start(V{}, 0)}};  // zero in the lanes of the neurons that are not there
        add_lines<lanes_in<V>, Inputs, Stride>(sums, weight_strip<plain_product, V, 0, 0, lanes_in<V>>{weights},
                                               in.data + r * Stride);
        finish(block_sum(sums[0][0]), r, 0);
    }
}

/// How a pass cuts a layer's lines: into slabs of whole panels, and those into tiles. Sizes are in vectors.
template <class Pass, class Layer, bool Sparse, class T>
struct row_tiling {
    static constexpr size_t group = Layer::layout.group, lines = Layer::layout.lines();
    static constexpr size_t lanes = smaller(Pass::lanes, Layer::layout.step(0));
    static constexpr size_t vectors = divide_up(Layer::layout.across(), lanes), panel = Layer::layout.panel() / lanes;

    /// Rows skip their zeros one at a time, which pays once there are enough sums to keep the processor busy.
    static constexpr bool skips = Sparse && finds_zeros_quickly && lanes > 1 && group == 1 && lines >= 24 &&
                                  vectors >= (Pass::height == 1 ? 4 : 7);
    static constexpr bool by_one = Pass::height == 1 || skips;
    static constexpr size_t tile = by_one ? 8 : larger(group, register_count / (Pass::height == 2 ? 4 : 8));
    static constexpr size_t slack = lanes == 1 ? 0 : by_one ? 4 : 1;
    static constexpr size_t slab = larger(tile, panel), slab_slack = tile == slab ? slack : 0;

    using vector = vec<T, lanes>;
    template <size_t Size>
    using strip = weight_strip<typename Layer::product, vector, lines, (Size - 1) / panel * panel,
                               Layer::layout.step(Size == slab ? 0 : (vectors - 1) * lanes)>;
};

/// Calls finish(start(V{}, n) + W in, r, n) for each row r, and each vector V of neurons from n on.
template <class Pass, class Layer, class T, size_t Inputs, size_t Stride, bool Sparse, class Start, class Finish,
          class Cut = row_tiling<Pass, Layer, Sparse, T>>
NETBAKE_INLINE constexpr void multiply_rows(Pass pass, const Layer& layer, row_view<T, Inputs, Stride, Sparse> in,
                                            Start start, Finish finish) noexcept {
    if constexpr (Cut::lanes > 1 && std::is_floating_point_v<T> && Layer::layout.neurons == 1 && Cut::group > 1) {
        multiply_neuron(pass, layer.weights, in, start, finish);
    } else {
        for_each_tile<Cut::slab, Cut::slab_slack>(
            size_constant<Cut::vectors>{}, [&](auto slab, size_t first) NETBAKE_INLINE {
                using strip = typename Cut::template strip<decltype(slab)::value>;
                for_each_tile<Cut::tile, Cut::slack>(slab, [&](auto tile, size_t c) NETBAKE_INLINE {
                    using V = typename Cut::vector;
                    const strip weights{layer.weights + (first * Cut::lines + c) * Cut::lanes};
                    const size_t neuron = (first + c) * Cut::lanes / Cut::group;
                    if constexpr (Cut::skips) {
                        multiply_nonzero<V, decltype(tile)::value>(pass, weights, neuron, in, start, finish);
                    } else {
                        multiply_strip<V, decltype(tile)::value, Cut::group>(pass, weights, neuron, in, start, finish);
                    }
                });
            });
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
