#pragma once

#include "dual.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

// The steps of a network that is more than a chain. Each runs on rows, and on a row with its slopes.

struct adding {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V a, V b) noexcept {
        return a + b;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*a*/, V /*b*/, V da, V db) noexcept {
        return da + db;
    }
};

struct multiplying {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V a, V b) noexcept {
        return a * b;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V a, V b, V da, V db) noexcept {
        return da * b + a * db;
    }
};

template <class Pass, class Step, class T, size_t Width, size_t Stride, bool Sparse, class Other, class Buffer>
NETBAKE_INLINE constexpr auto each_pair(Pass pass, Step step, row_view<T, Width, Stride, Sparse> a, Other b,
                                        Buffer& out) noexcept {
    return fill_rows<Width>(pass, out, [&](auto v, size_t r, auto i) NETBAKE_INLINE {
        return step.value(read_at<decltype(v)>(a, r, i), read_at<decltype(v)>(b, r, i));
    });
}

template <class Pass, class Step, class Values, class Slopes, class Other, class Buffer>
NETBAKE_INLINE constexpr auto each_pair(Pass pass, Step step, dual_view<Values, Slopes> a, Other b,
                                        Buffer& out) noexcept {
    const auto slope = [&](auto v, size_t r, auto i) NETBAKE_INLINE {
        using V = decltype(v);
        return step.slope(read_at<V>(a.values, 0, i), read_at<V>(b.values, 0, i), read_at<V>(a.slopes, r, i),
                          read_at<V>(b.slopes, r, i));
    };
    return with_slopes(each_pair(pass.one, step, a.values, b.values, out.values),
                       fill_rows<Values::width>(pass.many, out.slopes, slope));
}

/// The positions to take values from, in their new order.
template <size_t Width>
struct picking {
    std::uint32_t from[Width];
};

template <class Pass, size_t Width, class In, class Buffer, class T = typename Pass::number>
NETBAKE_INLINE constexpr row_view<T, Width, Buffer::stride> pick(Pass pass, const picking<Width>& step, In in,
                                                                 Buffer& out) noexcept {
    for (size_t r = 0; r < pass.rows(); ++r) {
        for_each_item<8>(size_constant<Width>{}, [&](size_t i) NETBAKE_INLINE {
            out.data[r * Buffer::stride + i] = read_at<T>(in, r, size_t{step.from[i]});
        });
    }
    return {out.data};
}

template <class Pass, size_t Width, class Values, class Slopes, class Buffer>
NETBAKE_INLINE constexpr auto pick(Pass pass, const picking<Width>& step, dual_view<Values, Slopes> in,
                                   Buffer& out) noexcept {
    return with_slopes(pick(pass.one, step, in.values, out.values), pick(pass.many, step, in.slopes, out.slopes));
}

template <size_t First, size_t Second, class Pass, class A, class B, class Buffer, class T = typename Pass::number>
NETBAKE_INLINE constexpr row_view<T, First + Second, Buffer::stride> join(Pass pass, A a, B b, Buffer& out) noexcept {
    for (size_t r = 0; r < pass.rows(); ++r) {
        T* const row = out.data + r * Buffer::stride;
        for_each_piece<T, Pass::lanes, First>([&](auto v, size_t i)
                                                  NETBAKE_INLINE { store(row + i, read_at<decltype(v)>(a, r, i)); });
        for_each_piece<T, Pass::lanes, Second>(
            [&](auto v, size_t i) NETBAKE_INLINE { store(row + First + i, read_at<decltype(v)>(b, r, i)); });
    }
    return {out.data};
}

template <size_t First, size_t Second, class One, class Many, class S, class A, class B, class Buffer>
NETBAKE_INLINE constexpr auto join(dual_pass<One, Many, S> pass, A a, B b, Buffer& out) noexcept {
    return with_slopes(join<First, Second>(pass.one, a.values, b.values, out.values),
                       join<First, Second>(pass.many, a.slopes, b.slopes, out.slopes));
}

template <class T, size_t Width>
struct constant_row {
    T values[Width];
};

template <class Pass, class T, size_t Width, class Buffer, class = typename Pass::number>
NETBAKE_INLINE constexpr auto repeat_row(Pass pass, const constant_row<T, Width>& row, Buffer& out) noexcept {
    return fill_rows<Width>(pass, out, [&](auto v, size_t, auto i) NETBAKE_INLINE {
        return reader<decltype(v), decltype(i)>{i}(row.values);
    });
}

template <class One, class Many, class S, class T, size_t Width, class Buffer>
NETBAKE_INLINE constexpr auto repeat_row(dual_pass<One, Many, S> pass, const constant_row<T, Width>& row,
                                         Buffer& out) noexcept {
    return with_slopes(repeat_row(pass.one, row, out.values),
                       fill_rows<Width>(pass.many, out.slopes, [](auto v, size_t, auto) NETBAKE_INLINE { return v; }));
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
