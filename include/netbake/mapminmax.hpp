#pragma once

/// `mapminmax` measures samples, and gives the scaling that takes each of their columns to -1...1.
///
/// "Own units" are those of the caller's samples, and "network units" those that the layers see. A `scaled_network`
/// keeps the scaling beside its weights, and converts between the two by itself.

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <ranges>
#include <span>

#include "affine_map.hpp"
#include "kernels/target.hpp"
#include "values.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {

namespace detail {

/// Puts each value through its own map. The arithmetic is in double, so a float is rounded only once.
template <class T, std::size_t Size>
constexpr std::array<T, Size> apply_maps(const std::array<affine_map, Size>& maps, std::array<T, Size> row) noexcept {
    for (std::size_t i = 0; i < Size; ++i) row[i] = static_cast<T>(maps[i](row[i]));
    return row;
}

template <std::size_t Size>
constexpr std::array<affine_map, Size> invert_maps(std::array<affine_map, Size> maps) noexcept {
    for (affine_map& map : maps) map = map.inverse();
    return maps;
}

/// The range of each input or of each target, as `part` chooses. There must be at least one sample.
template <class Sample, class T, std::size_t Size>
constexpr std::array<value_range, Size> column_ranges(std::span<const Sample> samples,
                                                      std::array<T, Size> Sample::* part) noexcept {
    std::array<value_range, Size> ranges;
    for (std::size_t i = 0; i < Size; ++i) {
        const auto value_of = [&](const Sample& each) { return (each.*part)[i]; };
        const auto [lowest, highest] = std::ranges::minmax_element(samples, {}, value_of);
        ranges[i] = {value_of(*lowest), value_of(*highest)};
    }
    return ranges;
}

}  // namespace detail

/// Takes each of a row's values to the network's units, and back. Values beyond the measured range are not clamped.
template <class T, std::size_t Size>
struct row_scaling {
    std::array<affine_map, Size> to_own_units{};

    /// The scaling that takes each column's range to `scaled`.
    static constexpr row_scaling between(const std::array<value_range, Size>& columns, value_range scaled) noexcept {
        row_scaling scaling;
        for (std::size_t i = 0; i < Size; ++i) scaling.to_own_units[i] = affine_map::onto_column(columns[i], scaled);
        return scaling;
    }

    constexpr std::array<T, Size> operator()(const values<T, Size>& row) const noexcept {
        return detail::apply_maps<T>(detail::invert_maps(to_own_units), row);
    }

    constexpr std::array<T, Size> reverse(const values<T, Size>& row) const noexcept {
        return detail::apply_maps<T>(to_own_units, row);
    }
};

/// What `mapminmax` measured. Calling it takes a whole sample to the network's units.
template <class T, std::size_t Inputs, std::size_t Outputs>
struct sample_scaling {
    row_scaling<T, Inputs> input{};
    row_scaling<T, Outputs> target{};
    std::optional<std::array<value_range, Inputs>> input_ranges{};  ///< in own units; unset without samples

    constexpr sample<T, Inputs, Outputs> operator()(const sample<T, Inputs, Outputs>& given) const noexcept {
        return {input(given.input), target(given.target)};
    }
};

namespace detail {

template <class T, std::size_t Inputs, std::size_t Outputs>
constexpr sample_scaling<T, Inputs, Outputs> measure_scaling(std::span<const sample<T, Inputs, Outputs>> samples,
                                                             value_range scaled_inputs,
                                                             value_range scaled_targets) noexcept {
    if (samples.empty()) return {};
    const auto input_ranges = column_ranges(samples, &sample<T, Inputs, Outputs>::input);
    const auto target_ranges = column_ranges(samples, &sample<T, Inputs, Outputs>::target);
    return {.input = row_scaling<T, Inputs>::between(input_ranges, scaled_inputs),
            .target = row_scaling<T, Outputs>::between(target_ranges, scaled_targets),
            .input_ranges = input_ranges};
}

}  // namespace detail

/// The scaling that takes each input's and target's smallest and largest values to the ends of `scaled`.
/// A constant one goes to 0 and comes back as itself. Without samples, nothing is changed.
template <std::ranges::contiguous_range Samples>
[[nodiscard]] constexpr auto mapminmax(const Samples& samples, value_range scaled = {}) noexcept {
    const std::span<const std::ranges::range_value_t<Samples>> all(samples);
    return detail::measure_scaling(all, scaled, scaled);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake
