#pragma once

#include "dual.hpp"
#include "functions/exponential.hpp"
#include "functions/logarithm.hpp"
#include "functions/reciprocal_root.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// (x - mean) / sqrt(variance + epsilon), with a mean of 0 unless it centres.
struct normalising {
    double epsilon;
    bool centres;
};

template <class T>
struct shift_and_scale {
    T shift, scale;
};

template <class Pass, class In, class T = typename Pass::number>
NETBAKE_INLINE constexpr shift_and_scale<T> row_moments(Pass pass, normalising step, In in, size_t r) noexcept {
    const auto value = [&](auto v, auto i) NETBAKE_INLINE { return read_at<decltype(v)>(in, r, i); };
    const T mean = step.centres ? sum_over<In::width>(pass, value) / In::width : 0;
    const auto square = [&](auto v, auto i) NETBAKE_INLINE { return (value(v, i) - mean) * (value(v, i) - mean); };
    return {mean, reciprocal_root(sum_over<In::width>(pass, square) / In::width + static_cast<T>(step.epsilon))};
}

template <class Pass, class T, size_t Width, size_t Stride, bool Sparse, class Buffer>
NETBAKE_INLINE constexpr auto normalise(Pass pass, normalising step, row_view<T, Width, Stride, Sparse> in,
                                        Buffer& out) noexcept {
    return fill_rows<Width>(
        pass, out, [&](size_t r) NETBAKE_INLINE { return row_moments(pass, step, in, r); },
        [&](auto v, size_t r, auto i, shift_and_scale<T> by)
            NETBAKE_INLINE { return (read_at<decltype(v)>(in, r, i) - by.shift) * by.scale; });
}

/// Slopes t become (t - mean(t) - y mean(y t)) / sqrt(variance + epsilon).
template <class Pass, class Values, class Slopes, class Buffer, class T = typename Values::number>
NETBAKE_INLINE constexpr auto normalise(Pass pass, normalising step, dual_view<Values, Slopes> in,
                                        Buffer& out) noexcept {
    const T scale = row_moments(pass.one, step, in.values, 0).scale;
    const auto y = normalise(pass.one, step, in.values, out.values);
    const auto means = [&](size_t r) NETBAKE_INLINE {
        const auto t = [&](auto v, auto i) NETBAKE_INLINE { return read_at<decltype(v)>(in.slopes, r, i); };
        const auto yt = [&](auto v, auto i) NETBAKE_INLINE { return read_at<decltype(v)>(y, 0, i) * t(v, i); };
        return shift_and_scale<T>{step.centres ? sum_over<Values::width>(pass.many, t) / Values::width : 0,
                                  sum_over<Values::width>(pass.many, yt) / Values::width};
    };
    const auto slope = [&](auto v, size_t r, auto i, shift_and_scale<T> by) NETBAKE_INLINE {
        return (read_at<decltype(v)>(in.slopes, r, i) - by.shift - read_at<decltype(v)>(y, 0, i) * by.scale) * scale;
    };
    return with_slopes(y, fill_rows<Values::width>(pass.many, out.slopes, means, slope));
}

template <class Pass, class T, size_t Width, size_t Stride, bool Sparse, class Buffer>
NETBAKE_INLINE constexpr auto log_softmax(Pass pass, row_view<T, Width, Stride, Sparse> in, Buffer& out) noexcept {
    const auto peak_and_total = [&](size_t r) NETBAKE_INLINE {
        T peak = in.data[r * Stride];
        for (size_t i = 1; i < Width; ++i) peak = lane_max(peak, in.data[r * Stride + i]);
        const auto share = [&](auto v, auto i) NETBAKE_INLINE {
            return exponential(lane_min(v, read_at<decltype(v)>(in, r, i) - peak));
        };
        return shift_and_scale<T>{peak, logarithm(sum_over<Width>(pass, share))};
    };
    return fill_rows<Width>(pass, out, peak_and_total,
                            [&](auto v, size_t r, auto i, shift_and_scale<T> by)
                                NETBAKE_INLINE { return read_at<decltype(v)>(in, r, i) - by.shift - by.scale; });
}

/// Slopes t become t - e^y . t.
template <class Pass, class Values, class Slopes, class Buffer>
NETBAKE_INLINE constexpr auto log_softmax(Pass pass, dual_view<Values, Slopes> in, Buffer& out) noexcept {
    const auto y = log_softmax(pass.one, in.values, out.values);
    const auto mean = [&](size_t r) NETBAKE_INLINE {
        return sum_over<Values::width>(pass.many, [&](auto v, auto i) NETBAKE_INLINE {
            return exponential(read_at<decltype(v)>(y, 0, i)) * read_at<decltype(v)>(in.slopes, r, i);
        });
    };
    const auto slope = [&](auto v, size_t r, auto i, auto row_mean)
                           NETBAKE_INLINE { return read_at<decltype(v)>(in.slopes, r, i) - row_mean; };
    return with_slopes(y, fill_rows<Values::width>(pass.many, out.slopes, mean, slope));
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
