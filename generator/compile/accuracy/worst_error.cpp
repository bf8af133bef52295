#include "accuracy/worst_error.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "accuracy/error_meter.hpp"
#include "program/interpreter.hpp"

namespace netbake::generator {
namespace {

/// How many of the worst points are climbed from. After each stage of the climb, only the worse half go on.
constexpr std::size_t climber_count = 32;
constexpr std::size_t climbing_stages = 4;

/// The perturbed copies that the climbers share in one round.
constexpr std::size_t copies_per_round = 32;

/// Rows are measured this many at a time, or as many as hold these values, so that a wide model takes little memory.
constexpr std::size_t most_rows_at_once = 256;
constexpr std::size_t most_values_at_once = std::size_t{1} << 19U;

/// Whether a float program's error is more than rounding. Such an error is large enough to design around, so
/// it is worth a longer search.
bool is_approximate(const program& code) {
    return std::ranges::any_of(code.steps, [&](const step& each) {
        const auto* const dense = std::get_if<dense_step>(&each.kind);
        return dense != nullptr && (dense->activation.is_rough || dense->shortcut_layer ||
                                    !std::holds_alternative<float_encoding>(code.layers[dense->layer]->encoding));
    });
}

/// How many rows a search may measure: those that `work` multiply-adds allow, but enough to find something in a large
/// model, and in a small one no more than it takes to stop finding more. Either takes well under a second.
std::size_t rows_for(const error_meter& meter, const program& code) {
    if (code.integers) return std::clamp<std::size_t>(meter.rows_within(4e9), 1U << 13U, 1U << 17U);
    if (is_approximate(code)) return std::clamp<std::size_t>(meter.rows_within(6e8), 1U << 12U, 1U << 16U);
    return std::clamp<std::size_t>(meter.rows_within(6e7), 1U << 10U, 1U << 13U);
}

/// An integer program rounds each input, and errs most where every one is as far as can be from its integer. So this
/// moves a value to the nearer edge of those that give the same integer.
double at_edge_of_rounding(const program& code, std::size_t input, double value) {
    constexpr double almost_half = 0.495;  // the rest is for the rounding of floats
    const auto& quantize = std::get<quantize_step>(code.steps[1].kind);
    const double centre = code.arrays[quantize.centre].values[input];
    const double gain = code.arrays[quantize.gain].values[input] / 2;
    if (gain == 0) return value;
    const double position = (value - centre) * gain;
    const double whole = std::round(position);
    return centre + (whole + (position < whole ? -almost_half : almost_half)) / gain;
}

/// Where a float program multiplies in integers, a target's own rounding can move an input to the next level, which
/// changes an output by far more than rounding does. This is the largest such change that simulated rounding brings
/// about in any row and on any target. It is 0 for other programs.
double largest_change_of_levels(const program& code, std::span<const double> data, std::size_t passes) {
    const auto has_levels = [](const auto& dense) { return std::holds_alternative<dynamic_encoding>(dense->encoding); };
    if (std::ranges::none_of(code.layers, has_levels)) return 0;
    double largest = 0;
    for (const instruction_choice where : distinct_targets(code)) {
        const std::vector<double> undisturbed = run(code, data, {.where = where});
        for (std::size_t pass = 0; pass < passes; ++pass) {
            const std::vector<double> disturbed = run(code, data, {.where = where, .rounding_seed = pass + 1});
            for (std::size_t k = 0; k < disturbed.size(); ++k) {
                const double change = std::abs(disturbed[k] - undisturbed[k]);
                if (std::isfinite(change)) largest = std::max(largest, change);
            }
        }
    }
    return largest;
}

/// A row with its error, and the row of the data that it must stay near, if there is one.
struct probe {
    std::vector<double> row;
    std::span<const double> anchor{};
    double error = 0;
};

class error_search {
public:
    error_search(const graph& reference, const program& code, const input_box& box)
        : code_(code), meter_(reference, code), box_(box), rows_(rows_for(meter_, code)) {}

    /// Tries evenly spaced rows of the data. With `stays_near`, what grows from each keeps near it.
    void try_data(std::span<const double> data, bool stays_near) {
        const std::size_t rows = data.size() / box_.width();
        const std::size_t count = std::min(rows, sampled_rows());
        try_probes(count, [&](std::size_t k) {
            const auto row = row_of(data, k * rows / count);
            return probe{{row.begin(), row.end()}, stays_near ? row : std::span<const double>{}};
        });
    }

    /// Tries corners and uniform samples in turn: of the whole box or, with data, of the part around one of its rows.
    void try_samples(std::span<const double> data = {}) {
        try_probes(sampled_rows(), [&](std::size_t k) {
            const auto anchor = data.empty() ? data : row_of(data, random_.below(data.size() / box_.width()));
            const input_box region = region_of(anchor);
            probe drawn{k % 2 == 0 ? region.draw_corner(random_) : region.draw(1, random_), anchor};
            sharpen(drawn.row, region);
            return drawn;
        });
    }

    /// Returns the worst error of all.
    double climb() {
        const std::size_t rounds = (rows_ - sampled_rows()) / (climbing_stages * copies_per_round);
        for (std::size_t stage = 0; stage < climbing_stages; ++stage) {
            std::vector<input_box> regions;
            regions.reserve(climbers_.size());
            for (const probe& climber : climbers_) regions.push_back(region_of(climber.anchor));
            for (std::size_t round = 0; round < rounds; ++round) climb_once(regions);
            sort_worst_first(climbers_);
            climbers_.resize((climbers_.size() + 1) / 2);
        }
        return climbers_.front().error;
    }

private:
    /// Most of the rows go to climbing, which finds far more in many dimensions than samples do.
    std::size_t sampled_rows() const { return rows_ / 4; }

    /// Each climber moves to the worst of its perturbed copies, if that is worse than where it stands.
    void climb_once(std::span<const input_box> regions) {
        std::vector<probe> tried;
        for (std::size_t k = 0; k < copies_per_round; ++k) {
            const std::size_t c = k % climbers_.size();
            probe& copy = tried.emplace_back(climbers_[c]);
            regions[c].perturb(copy.row, random_);
            sharpen(copy.row, regions[c]);
        }
        measure(tried);
        for (std::size_t k = 0; k < tried.size(); ++k) {
            probe& climber = climbers_[k % climbers_.size()];
            if (tried[k].error > climber.error) climber = std::move(tried[k]);
        }
    }

    void sharpen(std::span<double> row, const input_box& region) const {
        if (!code_.integers) return;
        region.move_numbers(row, [&](std::size_t i, double value) { return at_edge_of_rounding(code_, i, value); });
    }

    static void sort_worst_first(std::vector<probe>& probes) {
        std::ranges::sort(probes, std::greater{}, [](const probe& each) { return std::tie(each.error, each.row); });
    }

    std::span<const double> row_of(std::span<const double> data, std::size_t r) const {
        return data.subspan(r * box_.width(), box_.width());
    }

    input_box region_of(std::span<const double> anchor) const {
        return anchor.empty() ? box_ : box_.around(anchor, near_share);
    }

    void measure(std::span<probe> probes) {
        std::vector<double> rows;
        for (const probe& each : probes) rows.insert(rows.end(), each.row.begin(), each.row.end());
        const std::vector<double> errors = meter_.errors(rows);
        for (std::size_t k = 0; k < probes.size(); ++k) probes[k].error = errors[k];
    }

    /// Keeps the worst as climbers. A corner comes up again and again in a narrow box, and is kept only once.
    void try_probes(std::size_t count, const std::function<probe(std::size_t)>& make_probe) {
        const std::size_t rows_at_once =
            std::clamp(most_values_at_once / box_.width(), copies_per_round, most_rows_at_once);
        for (std::size_t first = 0; first < count; first += rows_at_once) {
            std::vector<probe> tried;
            for (std::size_t k = first; k < std::min(count, first + rows_at_once); ++k) tried.push_back(make_probe(k));
            measure(tried);
            std::ranges::move(climbers_, std::back_inserter(tried));
            sort_worst_first(tried);
            climbers_.clear();
            for (probe& each : tried) {
                if (climbers_.size() == climber_count) break;
                if (std::ranges::count(climbers_, each.row, &probe::row) == 0) climbers_.push_back(std::move(each));
            }
        }
    }

    const program& code_;
    error_meter meter_;
    const input_box& box_;
    std::size_t rows_;
    random_source random_{1};
    std::vector<probe> climbers_;
};

}  // namespace

double worst_on_data(const graph& reference, const program& code, std::span<const double> data) {
    error_meter meter(reference, code);
    // Simulated rounding is a matter of chance, so a short table meets it several times.
    const std::size_t rows = data.size() / code.input_count();
    const std::size_t passes = code.integers ? 1 : std::clamp<std::size_t>(meter.rows_within(1e7) / rows, 1, 8);
    double worst = 0;
    for (std::size_t pass = 0; pass < passes; ++pass) worst = std::max(worst, std::ranges::max(meter.errors(data)));
    // A target may change other levels than the simulation did, so the worst row is taken to meet the largest change.
    const std::size_t level_passes = std::clamp<std::size_t>(meter.rows_within(3e7) / rows, 1, 32);
    return worst + largest_change_of_levels(code, data, level_passes);
}

double worst_near_data(const graph& reference, const program& code, const input_box& box,
                       std::span<const double> data) {
    error_search search(reference, code, box);
    search.try_data(data, true);
    search.try_samples(data);
    return search.climb();
}

double worst_in_box(const graph& reference, const program& code, const input_box& box, std::span<const double> data) {
    error_search search(reference, code, box);
    search.try_data(data, false);
    search.try_samples();
    return search.climb();
}

}  // namespace netbake::generator
