#include "table/sentinels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace netbake::generator::tables {
namespace {

/// With either sign: runs of one digit, the null of well logs, and the limits of 16 and 32 bits. In ascending order.
constexpr auto customary_magnitudes = std::to_array<double>(
    {99.9,    99.99, 888,   999,   999.25, 999.9,   999.99, 999.999, 7777,     8888,      9999,       9999.9,
     9999.99, 32767, 65535, 88888, 99999,  99999.9, 999999, 9999999, 99999999, 999999999, 2147483647, 4294967295});
static_assert(std::ranges::is_sorted(customary_magnitudes));

/// Codes with this sign only: 99 is a common reading, and powers of two are common sizes.
constexpr auto negative_codes = std::to_array<double>({-2147483648.0, -32768, -99});

// Distances are from the range of the column's other values, in lengths of that range.

/// An honest 9999, as a price may be, is seldom four times the next value.
constexpr double far_for_a_code = 3;
/// A code nearer than this is one of the readings, and not worth a note.
constexpr double apart_for_a_code = 0.25;
/// Any value is a sentinel if it is this large and this far. The largest of a Cauchy sample is once in a million.
constexpr double absurd = 1e6;
/// Tails do not repeat themselves, so any value that is this far several times is worth a note.
constexpr double far_for_a_repeat = 10;
constexpr std::size_t fewest_repeats = 3;

/// With fewer rows or different values, the rest may be a small table, a flag or some settings, and has no usual range.
constexpr std::size_t fewest_rows = 20;
constexpr std::size_t fewest_levels = 5;

/// Each end keeps a possible sentinel and enough levels besides.
constexpr std::size_t levels_at_each_end = 4;

bool is_customary(double value) {
    const double magnitude = std::abs(value);
    if (magnitude < -negative_codes.back()) return false;  // as most readings are
    return std::ranges::binary_search(negative_codes, value) ||
           std::ranges::binary_search(customary_magnitudes, magnitude);
}

/// What a value is compared with.
struct other_values {
    value_range range;
    bool are_enough;  ///< to show where readings lie

    /// Whether the value lies outside the range by more than so many of its lengths.
    bool are_beyond(double value, double lengths) const {
        return std::max(range.low - value, value - range.high) > lengths * (range.high - range.low);
    }

    bool show_absurd(double value) const {
        return are_enough && std::abs(value) >= absurd && are_beyond(value, absurd);
    }

    bool show_sentinel(double code) const {
        const bool is_only_negative = code < 0 && range.low >= 0;
        return are_enough && (is_only_negative || are_beyond(code, far_for_a_code));
    }

    other_values with(const std::optional<value_range>& trained) const {
        if (!trained) return *this;
        return {{std::min(range.low, trained->low), std::max(range.high, trained->high)}, true};
    }
};

}  // namespace

void column_survey::add(double value) {
    if (is_customary(value)) {
        ++codes_[value];
        return;
    }
    ++other_count_;
    const bool is_full = ends_.size() == 2 * levels_at_each_end;
    if (is_full && value > ends_[levels_at_each_end - 1].value && value < ends_[levels_at_each_end].value) return;
    const auto place = std::ranges::lower_bound(ends_, value, {}, &level::value);
    if (place != ends_.end() && place->value == value) {
        ++place->count;
        return;
    }
    ends_.insert(place, {value, 1});
    if (is_full) ends_.erase(ends_.begin() + levels_at_each_end);
}

std::vector<suspect_value> column_survey::suspects(const std::optional<value_range>& trained_range) const {
    const auto describe = [](std::span<const level> levels, std::size_t rows) {
        return other_values{{levels.front().value, levels.back().value},
                            rows >= fewest_rows && levels.size() >= fewest_levels};
    };
    std::vector<suspect_value> found;
    std::span<const level> readings = ends_;
    std::size_t rows = other_count_;

    // Both extremes are judged without the other, which may be a sentinel too.
    if (readings.size() > 2) {
        const other_values inner = describe(readings.subspan(1, readings.size() - 2), rows).with(trained_range);
        for (const level& end : {ends_.front(), ends_.back()}) {
            const bool is_absurd = inner.show_absurd(end.value);
            // Zero is the honest reading of a machine that is off.
            const bool repeats = inner.are_enough && end.value != 0 && end.count >= fewest_repeats &&
                                 inner.are_beyond(end.value, far_for_a_repeat);
            if (is_absurd || repeats) found.push_back({end.value, end.count, inner.range, is_absurd});
            if (!is_absurd) continue;
            readings = end.value == readings.front().value ? readings.subspan(1) : readings.first(readings.size() - 1);
            rows -= end.count;
        }
    }
    if (readings.empty() && !trained_range) return found;

    const other_values own = readings.empty() ? other_values{*trained_range, true} : describe(readings, rows);
    const other_values all = own.with(trained_range);
    for (const auto& [code, count] : codes_) {
        if (all.show_sentinel(code)) {
            found.push_back({code, count, all.range, true});
        } else if (all.are_beyond(code, apart_for_a_code) || (code < 0 && all.range.low >= 0) ||
                   own.show_sentinel(code)) {
            found.push_back({code, count, own.range, false});
        }
    }
    return found;
}

}  // namespace netbake::generator::tables
