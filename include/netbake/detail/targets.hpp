#pragma once

/// The check that a softmax network's targets are probabilities.
///
/// Cross-entropy means nothing for other targets. With targets of -1 and 1 it goes below zero, and with none but 0 it
/// is zero from the start; either would pass for a network that has reached its goal.

#include <limits>
#include <type_traits>

#include "../layer_shape.hpp"
#include "maths.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// The error where none can be computed. Zero would pass for a perfect fit.
inline constexpr double undefined_error = std::numeric_limits<double>::quiet_NaN();

template <class Network>
inline constexpr bool ends_in_softmax = Network::layers.back().function == activation::softmax;

/// Not constexpr, so that reaching it stops a constant evaluation. The compiler's error then quotes its name.
inline void netbake_softmax_targets_must_be_probabilities_that_add_up_to_1() noexcept {}

/// Whether no target is negative and their sum is 1. In a constant evaluation, the answer "no" is a compile error.
template <class T>
constexpr bool check_probabilities(const T* targets, size_t count) noexcept {
    // Admits up to ten probabilities that were each rounded to three decimals.
    constexpr double tolerance = 0.005;
    double sum = 0;
    bool has_negative = false;
    for (size_t k = 0; k < count; ++k) {
        sum += targets[k];
        has_negative |= targets[k] < 0;
    }
    if (!has_negative && is_finite(sum) && sum >= 1 - tolerance && sum <= 1 + tolerance) return true;
    netbake_softmax_targets_must_be_probabilities_that_add_up_to_1();
    return false;
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
