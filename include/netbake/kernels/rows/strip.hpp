#ifndef NETBAKE_KERNELS_ROWS_STRIP_HPP
#define NETBAKE_KERNELS_ROWS_STRIP_HPP

/// What the products of large layers share. A strip is a few vectors of every line of a layer's weights (see
/// packing.hpp). It meets a tile of rows, and all their sums stay in registers while the lines go by. So each weight
/// that is loaded serves every row of the tile, and each input serves every vector of the strip.

#include "../packing.hpp"
#include "../registers.hpp"
#include "../tiles.hpp"
#include "cortex_m.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Vectors vectors of each line. From vector LastPanel on, they lie in a panel whose lines are LastStep apart.
template <class V, size_t Vectors, size_t Lines, size_t LastPanel, size_t LastStep, class Pointer>
struct weight_strip {
    using vector = V;
    static constexpr size_t vectors = Vectors;
    Pointer data;

    /// Vector c of a line.
    NETBAKE_INLINE constexpr Pointer at(size_t line, size_t c) const noexcept {
        constexpr size_t panel_width = panel_bytes / sizeof(lane<V>);
        constexpr size_t in_panel = panel_bytes / sizeof(V);
        const size_t start = c / in_panel * panel_width * Lines + c % in_panel * lanes_in<V>;
        return data + start + line * (c < LastPanel ? panel_width : LastStep);
    }
};

/// The vectors in a strip that meets one row at a time: enough sums to keep two multiply-add units of latency 4 busy.
/// A rest of up to `lone_row_slack` vectors joins the last strip.
inline constexpr size_t lone_row_vectors = 8;
inline constexpr size_t lone_row_slack = 4;

/// Calls f(strip, position) on strips that cover a layer's lines, for tiles of up to Height rows.
template <size_t MostLanes, size_t Height, class Layer, class F>
NETBAKE_INLINE constexpr void for_each_strip(Layer layer, F f) noexcept {
    using T = std::decay_t<decltype(*layer.bias)>;
    constexpr size_t lanes = smaller(MostLanes, packing_of<Layer>.vector_bytes() / sizeof(T));
    constexpr size_t line_vectors = divide_up(packing_of<Layer>.line_width(), lanes);
    constexpr size_t panel_vectors = packing_of<Layer>.panel_width() / lanes;

    // The sums of two rows take half the registers, and those of six rows three quarters.
    constexpr size_t tile_vectors = larger(Layer::group, register_count / (Height == 2 ? 4 : 8));
    constexpr size_t vectors = Height == 1 ? lone_row_vectors : tile_vectors;
    constexpr size_t vector_slack = Height == 1 ? lone_row_slack : 1;
    constexpr size_t slack = lanes == 1 ? 0 : vector_slack;

    // A slab is one strip of whole panels, or one panel of whole strips. Only the last can end in a narrower panel.
    constexpr size_t slab_vectors = larger(vectors, panel_vectors);
    for_each_tile<line_vectors, slab_vectors, (vectors == slab_vectors ? slack : 0)>(
        [&](auto slab, size_t first) NETBAKE_INLINE {
            constexpr size_t size = decltype(slab)::value;
            constexpr size_t lines = packing_of<Layer>.lines();
            constexpr size_t last_panel = (size - 1) / panel_vectors * panel_vectors;
            constexpr size_t last_step = packing_of<Layer>.step(size == slab_vectors ? 0 : (line_vectors - 1) * lanes);
            for_each_tile<size, vectors, slack>([&](auto count, size_t c) NETBAKE_INLINE {
                using Strip = weight_strip<vec<T, lanes>, decltype(count)::value, lines, last_panel, last_step,
                                           decltype(layer.weights)>;
                f(Strip{layer.weights + (first * lines + c) * lanes}, (first + c) * lanes);
            });
        });
}

/// The most rows, out of `rows`, whose sums and operands all fit in registers.
constexpr size_t tile_height(size_t rows, size_t vectors) noexcept {
    const size_t free = register_count - (fuses_multiply_add ? 1 : 2);
    size_t height = rows;
    while (height > 1 && (rows % height != 0 || height * vectors + smaller(height, vectors) > free)) --height;
    return height;
}

/// Adds one line of weights, times input(r), to the sums of each row r. The tile's shorter side runs fastest, since
/// that is the one whose values are held in registers.
template <class Product, class V, size_t Height, size_t Vectors, class Strip, class Input>
NETBAKE_INLINE constexpr void add_line(V (&sums)[Height][Vectors], Strip strip, size_t line, Input input) noexcept {
    V inputs[Height]{};
    V weights[Vectors]{};
    NETBAKE_UNROLL
    for (size_t k = 0; k < Height * Vectors; ++k) {
        const size_t r = Height < Vectors ? k % Height : k / Vectors;
        const size_t c = Height < Vectors ? k / Height : k % Vectors;
        if (c == 0) inputs[r] = input(r);
        if (r == 0) weights[c] = keep_in_register<(Height > 1)>(load<V>(strip.at(line, c)));
        sums[r][c] = Product::template multiply_add<(Height > 1)>(weights[c], inputs[r], sums[r][c]);
    }
}

/// The same without vectors, for one row. Sum c takes input c % Group, and only the first Count inputs exist.
template <class Product, size_t Group, size_t Count, class T, size_t Sums, class Strip>
NETBAKE_INLINE constexpr void add_scalar_line(T (&sums)[Sums], Strip strip, size_t line, const T* x) noexcept {
    const auto weights = strip.at(line, 0);
    if (Count == Group && !is_constant_evaluated() && add_eight<Group>(sums, weights, x)) return;
    NETBAKE_UNROLL
    for (size_t c = 0; c < Sums; ++c) {
        if (c % Group < Count) sums[c] = Product::template multiply_add<false>(weights[c], x[c % Group], sums[c]);
    }
}

/// A short product is unrolled whole.
constexpr bool has_no_loop(size_t lines, size_t sums) noexcept { return lines * sums <= 64; }

/// The sum of Count sets from First on, added in pairs so that few additions wait for one another.
template <size_t First, size_t Count, class V, size_t Sets, size_t Height, size_t Vectors>
NETBAKE_INLINE constexpr V sum_of_sets(const V (&sets)[Sets][Height][Vectors], size_t r, size_t c) noexcept {
    if constexpr (Count == 1) {
        return sets[First][r][c];
    } else {
        return sum_of_sets<First, Count / 2>(sets, r, c) +
               sum_of_sets<First + Count / 2, Count - Count / 2>(sets, r, c);
    }
}

/// Calls add(sums, line) for each line. A small tile keeps several sets of sums, so that none waits for the one before.
template <size_t Lines, class V, size_t Height, size_t Vectors, class Add>
NETBAKE_INLINE constexpr void add_lines(V (&sums)[Height][Vectors], Add add) noexcept {
    constexpr size_t tile = Height * Vectors;
    constexpr size_t wanted_sets = lanes_in<V> == 1 || tile > 6 ? 1 : divide_up(lone_row_vectors, tile);
    constexpr size_t least_lines = Height == 1 ? 2 : 4;  // merging a set costs as much as a line
    constexpr size_t set_count = larger(smaller(wanted_sets, Lines / least_lines), 1);
    constexpr size_t unrolled = has_no_loop(Lines, tile) ? larger(Lines, 1) : larger(set_count, 2);
    if constexpr (set_count == 1) {
        for_each_item<Lines, unrolled>([&](size_t line) NETBAKE_INLINE { add(sums, line); });
    } else {
        V sets[set_count][Height][Vectors]{};
        NETBAKE_UNROLL
        for (size_t k = 0; k < set_count * tile; ++k) {
            V& sum = sets[k / tile][k % tile / Vectors][k % Vectors];
            sum = -V{};  // adding -0 changes nothing, so a set starts with a plain product
            if (k < tile) sum = sums[k / Vectors][k % Vectors];
        }
        for_each_tile<Lines, unrolled>([&](auto count, size_t first) NETBAKE_INLINE {
            NETBAKE_UNROLL
            for (size_t k = 0; k < decltype(count)::value; ++k) add(sets[k % set_count], first + k);
        });
        NETBAKE_UNROLL
        for (size_t k = 0; k < tile; ++k) {
            sums[k / Vectors][k % Vectors] = sum_of_sets<0, set_count>(sets, k / Vectors, k % Vectors);
        }
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
