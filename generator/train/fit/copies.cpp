#include "fit/copies.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>

#include "fit/split.hpp"

namespace netbake::generator {
namespace {

/// The radii that are tried are 1/16 of each input's spread, 1/32, and so on.
constexpr int first_halving = 4;
constexpr int last_halving = 24;

/// Points with each input measured in its own spread, so that one radius suits them all.
class scaled_points {
public:
    scaled_points(const dataset& data, const input_points& points)
        : count_(points.count()), width_(data.inputs.size() / data.rows), values_(count_ * width_) {
        for (std::size_t input = 0; input < width_; ++input)
            set_column(input, input_values(data, input, points.first_row));
    }

    std::size_t count() const { return count_; }
    std::size_t width() const { return width_; }
    const double* operator[](std::size_t point) const { return values_.data() + point * width_; }

    /// The largest difference in any input, or else some figure above `limit`.
    double distance(std::size_t a, std::size_t b, double limit) const {
        const double* const first = (*this)[a];
        const double* const second = (*this)[b];
        double largest = 0;
        for (std::size_t input = 0; input < width_ && largest <= limit; ++input) {
            largest = std::max(largest, std::abs(first[input] - second[input]));
        }
        return largest;
    }

private:
    void set_column(std::size_t input, const std::vector<double>& column) {
        std::vector<double> sample;
        constexpr std::size_t sample_size = 2000;
        const std::size_t stride = (count_ / sample_size) | 1U;
        for (std::size_t point = 0; point < count_; point += stride) sample.push_back(column[point]);
        std::ranges::sort(sample);

        // In an input that spans decades, the small values are not copies of each other.
        const auto [low, high] = std::ranges::minmax(column);
        const bool spans_decades = low > 0 && sample[sample.size() / 2] < high / 10;
        const auto measure = [&](double value) { return spans_decades ? std::log(value) : value / 2; };  // no overflow

        // The spread leaves out 2% at each end, or one wild cell would make all the others look alike.
        const std::size_t tail = sample.size() / 50;
        double spread = measure(sample[sample.size() - 1 - tail]) - measure(sample[tail]);
        if (spread == 0) spread = measure(high) - measure(low);
        if (spread == 0) return;
        const double origin = measure(sample[tail]);
        constexpr double farthest = 1e9;  // keeps the number of a cell within an integer
        for (std::size_t point = 0; point < count_; ++point) {
            values_[point * width_ + input] =
                std::clamp((measure(column[point]) - origin) / spread, -farthest, farthest);
        }
    }

    std::size_t count_;
    std::size_t width_;
    std::vector<double> values_;
};

/// How many other points lie within each radius of this one, by the number of halvings.
std::array<std::size_t, last_halving + 1> count_neighbours(const scaled_points& points, std::size_t probe) {
    const double widest = std::ldexp(2.0, -first_halving);
    std::array<std::size_t, last_halving + 1> within{};
    for (std::size_t other = 0; other < points.count(); ++other) {
        const double distance = points.distance(probe, other, widest);
        if (distance > widest || other == probe) continue;
        double radius = widest;
        for (std::size_t halvings = first_halving - 1; halvings <= last_halving && distance <= radius; ++halvings) {
            ++within[halvings];
            radius /= 2;
        }
    }
    return within;
}

/// Among scattered points, or along a line, twice the radius holds at least twice the neighbours. Around a huddle it
/// holds no more. This is the radius at which most points of a sample are in a huddle, if enough are at any.
std::optional<double> radius_of_huddles(const scaled_points& points) {
    constexpr std::size_t most_distances = 20'000'000;
    std::vector<std::size_t> probes = shuffled_indices(points.count(), 0);
    probes.resize(std::min(probes.size(), std::clamp<std::size_t>(most_distances / points.count(), 32, 256)));

    constexpr std::size_t large_huddle = 4;  // chance seldom leaves so many neighbours alone
    struct tally {
        std::size_t in_huddle = 0;
        std::size_t in_large_huddle = 0;
        std::size_t in_crowd = 0;  ///< has neighbours, and many more at twice the radius
    };
    std::array<tally, last_halving + 1> tallies{};
    for (const std::size_t probe : probes) {
        const auto within = count_neighbours(points, probe);
        for (std::size_t halvings = first_halving; halvings <= last_halving; ++halvings) {
            if (within[halvings] == 0) continue;
            const bool is_alone = 4 * within[halvings - 1] <= 5 * within[halvings];
            ++(is_alone ? tallies[halvings].in_huddle : tallies[halvings].in_crowd);
            if (is_alone && within[halvings] >= large_huddle) ++tallies[halvings].in_large_huddle;
        }
    }

    // Scattered points form a few lone pairs by chance, most of all along one input: there a quarter of them do.
    const std::size_t by_chance = std::max<std::size_t>(15, probes.size() / (points.width() == 1 ? 2 : 4));
    std::size_t most_in_huddle = by_chance;
    std::optional<double> radius;
    for (std::size_t halvings = last_halving; halvings >= first_halving; --halvings) {
        const auto [in_huddle, in_large_huddle, in_crowd] = tallies[halvings];
        // Loose huddles often lie near one another, so a good share of large ones is evidence enough.
        const bool is_huddled = in_huddle >= 4 * in_crowd || 4 * in_large_huddle >= probes.size();
        if (in_huddle <= most_in_huddle || !is_huddled) continue;
        most_in_huddle = in_huddle;
        radius = std::ldexp(1.0, -static_cast<int>(halvings));
    }
    return radius;
}

/// Hartigan's leader algorithm: a point joins an earlier leader within the radius, or becomes one.
class leader_list {
public:
    leader_list(const scaled_points& points, double radius) : points_(points), radius_(radius) {}

    std::size_t leader_of(std::size_t point) {
        // The leaders are filed in cells by the first few inputs. Only the nearest two cells along each can matter.
        constexpr std::size_t most_filed_inputs = 4;
        constexpr std::size_t most_tried_in_cell = 256;  // keeps the time linear where those inputs say little
        const std::size_t inputs = std::min(points_.width(), most_filed_inputs);
        for (std::size_t sides = 0; sides < (std::size_t{1} << inputs); ++sides) {
            const auto cell = cells_.find(cell_of(point, inputs, sides));
            if (cell == cells_.end()) continue;
            const std::span leaders = cell->second;
            for (const std::size_t leader : leaders.last(std::min(leaders.size(), most_tried_in_cell))) {
                if (points_.distance(point, leader, radius_) <= radius_) return leader;
            }
        }
        cells_[cell_of(point, inputs, 0)].push_back(point);
        return point;
    }

private:
    /// A hash of the point's cell, or of the nearer cell beside it along each input that has its bit set in `sides`.
    std::uint64_t cell_of(std::size_t point, std::size_t inputs, std::size_t sides) const {
        constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15;  // of Fibonacci hashing
        std::uint64_t hash = 0;
        for (std::size_t input = 0; input < inputs; ++input) {
            const double place = points_[point][input] / (2 * radius_);
            double cell = std::floor(place);
            if (((sides >> input) & 1U) != 0) cell += place - cell < 0.5 ? -1 : 1;
            hash = (hash + static_cast<std::uint64_t>(static_cast<std::int64_t>(cell))) * multiplier;
        }
        return hash;
    }

    const scaled_points& points_;
    double radius_;
    std::unordered_map<std::uint64_t, std::vector<std::size_t>> cells_;
};

}  // namespace

input_points exact_points(const dataset& data) {
    const std::size_t width = data.inputs.size() / data.rows;
    std::unordered_map<std::string_view, std::size_t> point_of_bytes(data.rows);
    input_points points;
    for (std::size_t row = 0; row < data.rows; ++row) {
        const std::string_view bytes(reinterpret_cast<const char*>(&data.inputs[row * width]), width * sizeof(double));
        const auto [entry, is_new] = point_of_bytes.try_emplace(bytes, points.count());
        if (is_new) points.first_row.push_back(row);
        points.point_of_row.push_back(entry->second);
    }
    return points;
}

input_points join_near_points(const dataset& data, input_points exact) {
    const scaled_points points(data, exact);
    const std::optional<double> radius = radius_of_huddles(points);
    if (!radius) return exact;

    // The space is empty out to twice the radius, so that much also takes in a huddle's stragglers.
    leader_list leaders(points, 2 * *radius);
    input_points joined;
    std::vector<std::size_t> joined_point(exact.count());
    for (std::size_t point = 0; point < exact.count(); ++point) {
        const std::size_t leader = leaders.leader_of(point);
        joined_point[point] = leader == point ? joined.count() : joined_point[leader];
        if (leader == point) joined.first_row.push_back(exact.first_row[point]);
    }
    for (const std::size_t point : exact.point_of_row) joined.point_of_row.push_back(joined_point[point]);
    return joined;
}

std::vector<double> input_values(const dataset& data, std::size_t input, const std::vector<std::size_t>& rows) {
    const std::size_t width = data.inputs.size() / data.rows;
    std::vector<double> values(rows.size());
    std::ranges::transform(rows, values.begin(), [&](std::size_t row) { return data.inputs[row * width + input]; });
    return values;
}

}  // namespace netbake::generator
