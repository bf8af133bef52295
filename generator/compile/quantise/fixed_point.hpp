#pragma once

/// The arithmetic of an integer program, one number at a time. This is its definition: the interpreter runs it, and
/// the tests hold every emitted kernel to the same bits. Shifts round down.

#include <algorithm>
#include <cstdint>
#include <span>

#include "model/precision.hpp"
#include "program/steps.hpp"

namespace netbake::generator {

/// What an integer width fixes.
struct fixed_point_format {
    int outer_bits;    ///< of the caller's integers, and of a weight
    int inner_bits;    ///< of the values between layers
    int domain_bits;   ///< of a position in a table
    int segment_bits;  ///< of the part of a position that lies between two entries
    int sum_shift;     ///< a neuron's sum loses this many bits, so that it fits 32
    std::size_t tile;  ///< how many neurons the tiled kernels sum at once

    /// A neuron's factor has this many bits after the point.
    static constexpr int factor_bits = 24;

    constexpr std::size_t table_size() const { return (std::size_t{1} << (domain_bits - segment_bits)) + 1; }
};

constexpr fixed_point_format format_of(integer_width width) {
    if (width == integer_width::int8) {
        return {.outer_bits = 8, .inner_bits = 10, .domain_bits = 16, .segment_bits = 9, .sum_shift = 0, .tile = 4};
    }
    return {.outer_bits = 16, .inner_bits = 16, .domain_bits = 20, .segment_bits = 11, .sum_shift = 8, .tile = 2};
}

/// The largest signed integer of so many bits.
constexpr std::int64_t largest_of(int bits) { return (std::int64_t{1} << (bits - 1)) - 1; }

constexpr std::int64_t saturate(std::int64_t value, int bits) {
    return std::clamp(value, -largest_of(bits) - 1, largest_of(bits));
}

/// Rounds a number of half steps to whole ones, away from zero. NaN becomes 0.
constexpr std::int64_t from_half_steps(fixed_point_format format, float halves) {
    const auto most = static_cast<float>(2 * largest_of(format.outer_bits));
    if (halves != halves) return 0;  // NOLINT(misc-redundant-expression)
    const auto whole = static_cast<std::int64_t>(std::clamp(halves, -most, most));
    return (whole + (whole < 0 ? -1 : 1)) / 2;
}

constexpr std::int64_t net_input(fixed_point_format format, std::int64_t sum, std::int32_t factor, std::int32_t bias) {
    const std::int64_t scaled = (sum >> format.sum_shift) * factor >> fixed_point_format::factor_bits;
    return saturate(scaled + bias, 32);
}

/// Interpolates in a table. Beyond its domain, its ends hold.
constexpr std::int64_t look_up(fixed_point_format format, std::span<const double> table, std::int64_t position) {
    const std::int64_t within = std::clamp<std::int64_t>(position, 0, largest_of(format.domain_bits + 1));
    const auto entry = static_cast<std::size_t>(within >> format.segment_bits);
    const std::int64_t along = within & largest_of(format.segment_bits + 1);
    const auto start = static_cast<std::int64_t>(table[entry]);
    const auto end = static_cast<std::int64_t>(table[entry + 1]);
    return start + ((end - start) * along >> format.segment_bits);
}

/// The same for a function that goes on as a straight line above its table. The result is in steps of twice the
/// position's, and each neuron then scales it by a shift that is kept in the low five bits of its factor.
constexpr std::int64_t ramp(fixed_point_format format, std::span<const double> table, std::int64_t position,
                            std::int32_t factor) {
    const std::int64_t above_table = std::max<std::int64_t>(position - largest_of(format.domain_bits + 1), 0);
    const std::int64_t in_table = look_up(format, table, position) * (1 << (format.domain_bits - 16));
    return (in_table + above_table / 2) >> (factor % 32);
}

constexpr std::int64_t activate(fixed_point_format format, integer_activation activation, std::span<const double> table,
                                std::int64_t net, std::int32_t factor) {
    switch (activation) {
    case integer_activation::relu: return saturate(std::max<std::int64_t>(net, 0), format.inner_bits);
    case integer_activation::table: return look_up(format, table, net);
    case integer_activation::ramp: return saturate(ramp(format, table, net, factor), format.inner_bits);
    case integer_activation::last: return saturate(net, 16);
    case integer_activation::linear: break;
    }
    return saturate(net, format.inner_bits);
}

/// Drops `shift` bits, rounding to the nearest of the caller's integers.
constexpr std::int64_t to_outer_bits(fixed_point_format format, std::int64_t value, int shift) {
    return saturate((value + (1 << shift >> 1)) >> shift, format.outer_bits);
}

/// One exponential's share of their total, where the caller's largest integer stands for 1.
constexpr std::int64_t share_of(fixed_point_format format, std::int64_t part, std::int64_t total) {
    return (part * largest_of(format.outer_bits) + total / 2) / total;
}

}  // namespace netbake::generator
