#pragma once

#include "row_product.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Room for a layer's outputs. Constant evaluation needs it cleared; at run time that would be wasted work.
template <class T, size_t Rows, size_t Width, bool Cleared = false>
struct row_buffer {
    static constexpr size_t stride = round_up(Width, 64 / sizeof(T));
    alignas(larger(NETBAKE_VECTOR_BYTES, alignof(T))) T data[Rows * stride];
};
template <class T, size_t Rows, size_t Width>
struct row_buffer<T, Rows, Width, true> {
    static constexpr size_t stride = round_up(Width, 64 / sizeof(T));
    T data[Rows * stride]{};
};

/// Runs a network on tiles of Height rows, with each vector across the values of one row.
template <class T, size_t Lanes, size_t Height = 1, size_t MostTiles = 1, bool AtCompileTime = false>
struct row_pass {
    using number = T;
    static constexpr bool is_scalar_code = Lanes == 1 && !AtCompileTime;
    static constexpr size_t lanes = Lanes, height = Height, most_tiles = MostTiles, most_rows = Height * MostTiles;
    template <size_t Width, size_t Rows = most_rows, class Number = T>
    using buffer = row_buffer<Number, Rows, Width, AtCompileTime>;

    size_t tiles = 1;

    constexpr size_t rows() const noexcept { return MostTiles == 1 ? Height : Height * tiles; }
};

template <size_t Width, class T, size_t L, size_t H, size_t M, bool C, class Buffer>
NETBAKE_INLINE constexpr row_view<T, Width, Width> read_inputs(row_pass<T, L, H, M, C>, const T* x, Buffer&) noexcept {
    return {x};
}

template <class Pass, class T, size_t Width, size_t Stride, bool Sparse>
NETBAKE_INLINE constexpr void write_outputs(Pass pass, row_view<T, Width, Stride, Sparse> in, T* y) noexcept {
    for (size_t r = 0; r < pass.rows(); ++r) {
        for_each_piece<T, Pass::lanes, Width>([&](auto v, size_t i) NETBAKE_INLINE {
            store(y + r * Width + i, load<decltype(v)>(in.data + r * Stride + i));
        });
    }
}

/// The most lanes that a row fills, so that its last vector can overlap the one before.
template <class Pass, size_t Width, class T = typename Pass::number>
inline constexpr size_t filled_lanes = smaller(Pass::lanes, (Width * sizeof(T) < 32   ? 16
                                                             : Width * sizeof(T) < 64 ? 32
                                                                                      : 64) /
                                                                sizeof(T));

/// Calls f(i) for each vector of a row. The last i is a size_constant, for which `read_at` gives zeros beyond the row.
template <size_t Lanes, size_t Width, class F>
NETBAKE_INLINE constexpr void for_each_vector(F f) noexcept {
    constexpr size_t last = (Width - 1) / Lanes;
    for_each_item<4>(size_constant<last>{}, [&](size_t c) NETBAKE_INLINE { f(c * Lanes); });
    f(size_constant<last * Lanes>{});
}

template <class V, class T, size_t Width, size_t Stride, bool Sparse, class Index>
NETBAKE_INLINE constexpr V read_at(row_view<T, Width, Stride, Sparse> in, size_t r, Index i) noexcept {
    if constexpr (std::is_integral_v<Index>) {
        return load<V>(in.data + r * Stride + i);
    } else {
        return last_values<V, Width, Stride>(in.data + r * Stride);
    }
}

/// Reads a step's constants for the values from i on.
template <class V, class Index>
struct reader {
    Index i;

    template <class T, size_t Width>
    NETBAKE_INLINE constexpr V operator()(const T (&values)[Width]) const noexcept {
        return read_at<V>(row_view<T, Width, Width>{values}, 0, i);
    }
};

/// The sum of term(vector, i) over a row.
template <size_t Width, class Pass, class Term, class T = typename Pass::number>
NETBAKE_INLINE constexpr T sum_over(Pass /*pass*/, Term term) noexcept {
    using V = vec<T, filled_lanes<Pass, Width>>;
    V sum{};
    for_each_vector<lanes_in<V>, Width>([&](auto i) NETBAKE_INLINE {
        const V terms = term(V{}, i);
        sum += std::is_integral_v<decltype(i)>
                   ? terms
                   : fill_beyond<(Width - 1) % lanes_in<V> + 1>(terms, T{}, lane_numbers<V>{});
    });
    return lane_sum(sum);
}

/// Stores value(vector, r, i, survey(r)) for each row r. A load that met several smaller stores would stall, so these
/// are all whole vectors.
template <size_t Width, class Pass, class Buffer, class Survey, class Value, class T = typename Pass::number>
NETBAKE_INLINE constexpr row_view<T, Width, Buffer::stride> fill_rows(Pass pass, Buffer& out, Survey survey,
                                                                      Value value) noexcept {
    using V = vec<T, filled_lanes<Pass, Width>>;
    for (size_t r = 0; r < pass.rows(); ++r) {
        const auto found = survey(r);
        for_each_vector<lanes_in<V>, Width>(
            [&](auto i) NETBAKE_INLINE { store(out.data + r * Buffer::stride + i, value(V{}, r, i, found)); });
    }
    return {out.data};
}
template <size_t Width, class Pass, class Buffer, class Value>
NETBAKE_INLINE constexpr auto fill_rows(Pass pass, Buffer& out, Value value) noexcept {
    return fill_rows<Width>(
        pass, out, [](size_t) NETBAKE_INLINE { return 0; },
        [&](auto v, size_t r, auto i, int) NETBAKE_INLINE { return value(v, r, i); });
}

/// Applies a step that treats each value by itself.
template <class Pass, class Step, class T, size_t Width, size_t Stride, bool Sparse, class Buffer>
NETBAKE_INLINE constexpr auto each(Pass pass, const Step& step, row_view<T, Width, Stride, Sparse> in,
                                   Buffer& out) noexcept {
    return fill_rows<Width>(pass, out, [&](auto v, size_t r, auto i) NETBAKE_INLINE {
        return step.value(read_at<decltype(v)>(in, r, i), reader<decltype(v), decltype(i)>{i});
    });
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
