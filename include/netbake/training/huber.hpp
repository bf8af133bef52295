#pragma once

/// Huber's loss (Huber 1964), which a few wrong targets cannot drag. For a sample whose errors have the norm e, it is
///
///     e^2 up to the threshold d,    2 d e - d^2 beyond.
///
/// Its gradient is that of the squared error times the weight min(1, d / e). The same weight in J^T J makes
/// Levenberg-Marquardt iteratively reweighted least squares (Holland and Welsch 1977).
///
/// The threshold comes from the training targets alone, so that all epochs and all restarts are judged by one loss.

#include <algorithm>
#include <array>

#include "../detail/maths.hpp"
#include "samples.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

template <class T>
struct huber_loss {
    T threshold = 0;  ///< 0 stands for plain squared errors
    /// Targets are clamped to this magnitude. Beyond the threshold they pull equally hard however far they lie, but the
    /// loss of one at 1e30 would round away that of all the others.
    T target_limit = 0;

    constexpr T loss(T squared_error) const noexcept {
        if (squared_error <= threshold * threshold) return squared_error;
        return threshold * (2 * square_root(squared_error) - threshold);
    }

    constexpr T weight(T squared_error) const noexcept {
        return squared_error <= threshold * threshold ? 1 : threshold / square_root(squared_error);
    }
};

/// Where most of a target's values lie, by measures that outliers do not move.
struct target_bulk {
    double median = 0;
    double spread = 0;  ///< the median distance from the median, among the values that differ from it
};

/// Estimates the bulk of one target from a fixed draw of the samples, of which there is at least one.
template <sample_source Samples>
constexpr target_bulk bulk_of_target(const Samples& samples, size_t output) noexcept {
    // These give the spread within about a tenth, and fit on a small stack.
    constexpr size_t most_drawn = 127;
    const shuffled<Samples> order{samples, 1};
    const size_t count = std::min(samples.size(), most_drawn);
    std::array<double, most_drawn> values{};
    const auto median_of_first = [&](size_t n) {
        std::nth_element(values.data(), values.data() + n / 2, values.data() + n);
        return values[n / 2];
    };

    for (size_t q = 0; q < count; ++q) values[q] = static_cast<double>(order.target(q)[output]);
    const double median = median_of_first(count);
    size_t differing = 0;
    for (size_t q = 0; q < count; ++q) {
        const double distance = std::max(values[q] - median, median - values[q]);
        if (distance > 0) values[differing++] = distance;
    }
    return {median, differing > 0 ? median_of_first(differing) : 0};
}

/// The loss whose threshold is `share` of the targets' spread. Targets that have none get squared errors.
template <class T, sample_source Samples>
constexpr huber_loss<T> huber_loss_for(const Samples& samples, size_t outputs, double share) noexcept {
    // Far beyond any good target, and yet a sum in float keeps four digits for the others.
    constexpr double limit_in_typical_targets = 1000;
    double squared_spread = 0;
    double typical_target = 0;
    for (size_t k = 0; k < outputs; ++k) {
        const target_bulk bulk = bulk_of_target(samples, k);
        squared_spread += bulk.spread * bulk.spread;
        typical_target = std::max(typical_target, std::max(bulk.median, -bulk.median) + bulk.spread);
    }
    return {.threshold = static_cast<T>(share * square_root(squared_spread)),
            .target_limit = static_cast<T>(limit_in_typical_targets * typical_target)};
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
