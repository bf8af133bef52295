#include "input_box.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/logarithms.hpp"
#include "model/rows.hpp"

namespace netbake::generator {

input_box::input_box(const model& source, std::vector<value_range> ranges)
    : ranges_(std::move(ranges)), is_logged_(width()) {
    for (const logged_input& input : logarithms_of(source.network).inputs)
        is_logged_[input.position] = ranges_[input.position].low > 0;
    std::size_t first = 0;
    for (const column& each : source.inputs) {
        columns_.push_back({first, each.categories.size()});
        if (!each.categories.empty()) std::fill_n(&ranges_[first], each.width(), value_range{0, 1});
        first += each.width();
    }
    for (; first < width(); ++first) columns_.push_back({first});
}

std::optional<input_box> input_box::of(const model& source, std::span<const double> data) {
    if (data.empty() && source.input_ranges.empty()) return std::nullopt;
    if (data.empty()) return input_box(source, source.input_ranges);
    std::vector<value_range> ranges = column_ranges(data, source.network.input_count());
    for (std::size_t i = 0; i < source.input_ranges.size(); ++i) ranges[i] = hull(ranges[i], source.input_ranges[i]);
    return input_box(source, std::move(ranges));
}

input_box input_box::made_up_for(const model& source) {
    return {source, std::vector(source.network.input_count(), value_range{-1, 1})};
}

input_box input_box::around(std::span<const double> row, double share) const {
    input_box near = *this;
    near.columns_.clear();
    for (const column_place place : columns_) {
        const std::size_t end = place.first + std::max<std::size_t>(place.categories, 1);
        for (std::size_t i = place.first; i < end; ++i) {
            const auto [low, high] = ranges_[i];
            const double reach = place.categories > 0 ? 0 : share * high - share * low;
            near.ranges_[i] = {std::max(low, row[i] - reach), std::min(high, row[i] + reach)};
            near.columns_.push_back({i});
        }
    }
    return near;
}

void input_box::set_category(column_place place, std::size_t category, std::span<double> row) {
    std::ranges::fill(row.subspan(place.first, place.categories), 0);
    row[place.first + category] = 1;
}

std::vector<double> input_box::draw(std::size_t rows, random_source& random) const {
    std::vector<double> values(rows * width());
    for (std::size_t r = 0; r < rows; ++r) {
        const auto row = std::span(values).subspan(r * width(), width());
        for (const column_place place : columns_) {
            const auto [low, high] = ranges_[place.first];
            if (place.categories > 0) {
                set_category(place, random.below(place.categories), row);
            } else if (is_logged_[place.first]) {
                const double drawn = portable_exp(random.between(portable_log(low), portable_log(high)));
                row[place.first] = std::clamp(drawn, low, high);
            } else {
                row[place.first] = std::clamp(random.between(low, high), low, high);
            }
        }
    }
    return values;
}

std::vector<double> input_box::draw_corner(random_source& random) const {
    std::vector<double> slope(width());
    for (double& value : slope) value = random.between(-1, 1);
    return highest_corner(slope);
}

std::vector<double> input_box::highest_corner(std::span<const double> slope) const {
    std::vector<double> row(width());
    for (const column_place place : columns_) {
        const std::size_t i = place.first;
        if (place.categories > 0) {
            const auto slopes = slope.subspan(i, place.categories);
            set_category(place, static_cast<std::size_t>(std::ranges::max_element(slopes) - slopes.begin()), row);
        } else {
            row[i] = slope[i] > 0 ? ranges_[i].high : ranges_[i].low;
        }
    }
    return row;
}

void input_box::perturb(std::span<double> row, random_source& random) const {
    constexpr std::size_t step_sizes = 15;  // halving a whole range 14 times leaves less than a ten-thousandth
    const double step_size = std::ldexp(1, -static_cast<int>(random.below(step_sizes)));
    const auto move = [&](column_place place) {
        if (place.categories > 0) {
            if (random.happens(step_size)) set_category(place, random.below(place.categories), row);
            return;
        }
        const auto [low, high] = ranges_[place.first];
        if (is_logged_[place.first]) {
            const double log_range = portable_log(high) - portable_log(low);
            const double factor = portable_exp(log_range * step_size * random.between(-1, 1));
            row[place.first] = std::clamp(row[place.first] * factor, low, high);
            return;
        }
        const double half_range = high / 2 - low / 2;
        const double moved = row[place.first] + half_range * step_size * random.between(-2, 2);
        row[place.first] = std::clamp(moved, low, high);
    };
    // Moving few columns climbs best in a wide box, and moving many follows a ridge that lies across the axes.
    const double fraction = random.fraction();
    const auto further =
        static_cast<std::size_t>(fraction * fraction * fraction * static_cast<double>(columns_.size()));
    for (std::size_t k = 0; k <= further; ++k) move(columns_[random.below(columns_.size())]);
}

void input_box::move_numbers(std::span<double> row, const std::function<double(std::size_t, double)>& moved) const {
    for (const auto [i, categories] : columns_) {
        if (categories == 0) row[i] = std::clamp(moved(i, row[i]), ranges_[i].low, ranges_[i].high);
    }
}

}  // namespace netbake::generator
