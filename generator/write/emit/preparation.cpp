#include "emit/preparation.hpp"

#include <algorithm>
#include <cmath>
#include <netbake/detail/initialize.hpp>

#include <fmt/format.h>

#include "support/error.hpp"

namespace netbake::generator {
namespace {

constexpr std::size_t guiding_rows = 4000, least_typical_rows = 10;

/// Rows that guide the choice of shortcuts, and others to measure it on.
struct divided_rows {
    std::vector<double> guiding, unseen;
};

/// A short table is filled up with blends of its guiding rows.
divided_rows divide_table(std::span<const double> typical, std::size_t width) {
    const std::vector<double> kept = thin_out(typical, width, 2 * guiding_rows);
    if (kept.size() < least_typical_rows * width) {
        throw error(fmt::format("--tolerance needs at least {} rows of --data", least_typical_rows));
    }
    divided_rows rows;
    for (std::size_t k = 0; k < kept.size(); ++k) (k / width % 2 == 0 ? rows.guiding : rows.unseen).push_back(kept[k]);
    detail::random_stream random{1};
    for (const std::size_t given = rows.guiding.size() / width; rows.guiding.size() < guiding_rows / 2 * width;) {
        const std::size_t a = random.next() % given * width, b = random.next() % given * width;
        const double share = (random.symmetric() + 1) / 2;
        for (std::size_t i = 0; i < width; ++i)
            rows.guiding.push_back(std::lerp(rows.guiding[a + i], rows.guiding[b + i], share));
    }
    return rows;
}

divided_rows divide_rows(const model& source, std::span<const double> typical) {
    if (!typical.empty()) return divide_table(typical, source.network.input_count());
    if (source.input_ranges.empty()) {
        throw error("--tolerance needs to know what inputs to expect, and this model has no training ranges",
                    "give typical inputs with --data");
    }
    return {draw_inputs(source, guiding_rows, trial_seed + 1), draw_inputs(source, guiding_rows, trial_seed)};
}

/// The error to expect on further rows: a quarter above the largest seen, or five times the worst output's typical one.
double error_with_margin(std::span<const double> got, std::span<const double> exact, std::size_t outputs) {
    double largest = 0;
    std::vector<double> squares(outputs);
    for (std::size_t k = 0; k < got.size(); ++k) {
        if (!std::isfinite(exact[k])) continue;
        if (!std::isfinite(got[k])) return HUGE_VAL;
        largest = std::max(largest, std::abs(got[k] - exact[k]));
        squares[k % outputs] += (got[k] - exact[k]) * (got[k] - exact[k]);
    }
    const double rows = static_cast<double>(got.size()) / static_cast<double>(outputs);
    return std::max(1.25 * largest, 5 * std::sqrt(std::ranges::max(squares) / rows));
}

/// Every shortcut computes in float, whatever the caller's numbers are.
std::optional<graph> with_shortcuts(const model& source, graph simple, std::span<const double> rows, double tolerance,
                                    shortcut_set allowed) {
    const std::vector<double> exact = evaluate(source.network, rows);

    const auto error_of = [&](const graph& network) {
        return error_with_margin(evaluate(network, rows, precision::f32), exact, network.output_count());
    };
    if (!(error_of(simple) <= tolerance)) return std::nullopt;
    return trade_accuracy(std::move(simple), rows, error_of, tolerance, allowed);
}

}  // namespace

prepared_program prepare(const model& source, const emit_options& options, shortcut_set allowed) {
    const precision number_type = options.number_type.value_or(source.default_precision);
    prepared_program exact{lower(source.network, number_type), {}};
    if (!options.tolerance) {
        exact.measured = run_trial(source, exact.code, options.typical_inputs);
        return exact;
    }

    const divided_rows rows = divide_rows(source, options.typical_inputs);
    const bool has_float = allowed == shortcut_set::all || number_type == precision::f32;
    if (auto cheaper = has_float ? with_shortcuts(source, exact.code.network, rows.guiding, *options.tolerance, allowed)
                                 : std::nullopt) {
        prepared_program fast{lower_simplified(*std::move(cheaper), number_type, precision::f32), {}};
        fast.measured = run_trial(source, fast.code, rows.unseen);
        fast.measured.allowed_error = options.tolerance;
        if (fast.measured.largest_error <= *options.tolerance) return fast;
    }
    exact.measured = run_trial(source, exact.code, rows.unseen);
    exact.measured.allowed_error = options.tolerance;
    if (exact.measured.largest_error > *options.tolerance) {
        throw error(fmt::format("rounding alone moves an output by {:.2g}, which is more than --tolerance {}",
                                exact.measured.largest_error, *options.tolerance),
                    number_type == precision::f32 ? "use --precision f64" : "");
    }
    return exact;
}

}  // namespace netbake::generator
