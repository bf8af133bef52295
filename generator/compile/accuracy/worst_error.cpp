#include "accuracy/worst_error.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

#include "accuracy/error_meter.hpp"

namespace netbake::generator {
namespace {

/// How many of the worst points are climbed from, and in how many rounds.
constexpr std::size_t climber_count = 16;
constexpr std::size_t climbing_rounds = 32;

/// Rows are measured this many at a time, so that a model with very many inputs takes little memory.
constexpr std::size_t rows_at_once = 256;

/// Whether a program's error is more than floating-point rounding. Such an error is large enough to design around, so
/// it is worth a longer search.
bool is_approximate(const program& code) {
    return code.integers || std::ranges::any_of(code.steps, [&](const step& each) {
               const auto* const dense = std::get_if<dense_step>(&each.kind);
               return dense != nullptr &&
                      (dense->activation.is_rough || dense->layer_for_batches ||
                       !std::holds_alternative<float_encoding>(code.layers[dense->layer]->encoding));
           });
}

/// The rows for each half of a search, the sampling and the climbing. A small model gets about a tenth of a second.
std::size_t rows_per_phase(const error_meter& meter, const program& code) {
    constexpr std::size_t least = climber_count * climbing_rounds;
    if (is_approximate(code)) return std::clamp<std::size_t>(meter.rows_within(3e8), 4 * least, 64 * least);
    return std::clamp<std::size_t>(meter.rows_within(3e7), least, 8 * least);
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
        : meter_(reference, code), box_(box), rows_per_phase_(rows_per_phase(meter_, code)) {}

    /// Tries evenly spaced rows of the data. With `stays_near`, what grows from each keeps near it.
    void try_data(std::span<const double> data, bool stays_near) {
        const std::size_t rows = data.size() / box_.width();
        const std::size_t count = std::min(rows, rows_per_phase_);
        try_probes(count, [&](std::size_t k) {
            const auto row = row_of(data, k * rows / count);
            return probe{{row.begin(), row.end()}, stays_near ? row : std::span<const double>{}};
        });
    }

    /// Tries corners and uniform samples in turn: of the whole box or, with data, of the part around one of its rows.
    void try_samples(std::span<const double> data = {}) {
        try_probes(rows_per_phase_, [&](std::size_t k) {
            const auto anchor = data.empty() ? data : row_of(data, random_.below(data.size() / box_.width()));
            const input_box region = region_of(anchor);
            return probe{k % 2 == 0 ? region.draw_corner(random_) : region.draw(1, random_), anchor};
        });
    }

    /// Each climber moves to the worst of its perturbed copies, round after round. Returns the worst error of all.
    double climb() {
        const std::size_t copies = rows_per_phase_ / (climber_count * climbing_rounds);
        for (std::size_t round = 0; round < climbing_rounds; ++round) {
            std::vector<probe> tried;
            for (const probe& climber : climbers_) {
                const input_box region = region_of(climber.anchor);
                for (std::size_t k = 0; k < copies; ++k) region.perturb(tried.emplace_back(climber).row, random_);
            }
            measure(tried);
            for (std::size_t k = 0; k < tried.size(); ++k) {
                probe& climber = climbers_[k / copies];
                if (tried[k].error > climber.error) climber = std::move(tried[k]);
            }
        }
        return std::ranges::max(climbers_, {}, &probe::error).error;
    }

private:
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
        for (std::size_t first = 0; first < count; first += rows_at_once) {
            std::vector<probe> tried;
            for (std::size_t k = first; k < std::min(count, first + rows_at_once); ++k) tried.push_back(make_probe(k));
            measure(tried);
            std::ranges::move(climbers_, std::back_inserter(tried));
            std::ranges::sort(tried, std::greater{}, [](const probe& each) { return std::tie(each.error, each.row); });
            climbers_.clear();
            for (probe& each : tried) {
                if (climbers_.size() == climber_count) break;
                if (std::ranges::count(climbers_, each.row, &probe::row) == 0) climbers_.push_back(std::move(each));
            }
        }
    }

    error_meter meter_;
    const input_box& box_;
    std::size_t rows_per_phase_;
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
    return worst;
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
