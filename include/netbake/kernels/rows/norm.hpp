#pragma once

/// Layer norm and RMS norm: y = (x - mean) / sqrt(variance + epsilon), where RMS norm takes the mean to be 0.
///
/// The result does not depend on the row's scale, but its squares can overflow or underflow. So a row whose variance
/// comes out near either end of the type's range is measured again, after it has been multiplied by a power of two.

#include "../functions/reciprocal_root.hpp"
#include "fill.hpp"
#include "total.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The moments of a row that has been multiplied by `scale`.
template <class T>
struct row_moments {
    T scale;
    T mean;
    T variance;  ///< with epsilon
};

template <bool Centres, class V, class In, class T>
NETBAKE_INLINE constexpr row_moments<T> scaled_moments(In in, size_t r, T epsilon, T scale) noexcept {
    const auto value = [&](auto i) NETBAKE_INLINE { return read_at<V>(in, r, i) * scale; };
    const T mean = Centres ? total_of<In::width, V>(value) / In::width : 0;
    const T squares = total_of<In::width, V>([&](auto i) NETBAKE_INLINE {
        const V deviation = within_row<In::width>(value(i) - mean, i, V{}, lane_numbers<V>{});
        return deviation * deviation;
    });
    return {scale, mean, squares / In::width + epsilon * scale * scale};
}

/// Moments whose variance is positive and has all its digits.
template <bool Centres, class V, class In, class T>
NETBAKE_INLINE constexpr row_moments<T> safe_moments(In in, size_t r, T epsilon) noexcept {
    // Between these variances, no square that matters has left the range. The scales bring any other between them.
    constexpr bool is_float = sizeof(T) == 4;
    constexpr T least_variance = T(is_float ? 0x1p-100 : 0x1p-960);
    constexpr T most_variance = T(is_float ? 0x1p120 : 0x1p1000);
    constexpr T scale_up = T(is_float ? 0x1p100 : 0x1p600);
    constexpr T scale_down = T(is_float ? 0x1p-80 : 0x1p-600);
    // Around a larger mean, a deviation is either zero or too large to underflow. Scaling up could overflow there.
    constexpr T most_mean = T(0x1p-20);

    row_moments<T> found = scaled_moments<Centres, V>(in, r, epsilon, T(1));
    if (found.variance >= least_variance && found.variance <= most_variance) return found;
    const bool is_small = found.variance < least_variance;
    if (!is_small || (-most_mean < found.mean && found.mean < most_mean)) {
        found = scaled_moments<Centres, V>(in, r, epsilon, is_small ? scale_up : scale_down);
    }
    // The values are all equal, and epsilon is too small to count. They become zeros.
    if (found.variance == 0) found.variance = least_variance;
    return found;
}

template <bool Centres, class Pass, class In, class Buffer, class T = typename Pass::number>
NETBAKE_INLINE constexpr auto normalise(Pass pass, typename Pass::number epsilon, In in, Buffer& out) noexcept {
    using V = vec<T, reading_lanes<Pass, In>>;
    const auto survey = [&](size_t r) NETBAKE_INLINE { return safe_moments<Centres, V>(in, r, epsilon); };
    return fill_rows<In::width, V>(pass, out, survey, [&](size_t r, auto i, row_moments<T> found) NETBAKE_INLINE {
        return (read_at<V>(in, r, i) * found.scale - found.mean) * reciprocal_root(found.variance);
    });
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
