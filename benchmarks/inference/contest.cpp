#include "inference/contest.hpp"

#include <fmt/format.h>

#include "inference/limit.hpp"
#include "support/error.hpp"
#include "support/timing.hpp"

namespace netbake::benchmarks {
namespace {

/// Central differences in double, on the first rows.
std::vector<double> expected_slopes(const network_case& subject, std::size_t rows) {
    constexpr double step = 1e-6;
    const std::size_t inputs = subject.inputs.size() / case_rows, outputs = subject.expected.size() / case_rows;
    std::vector<double> points, slopes(rows * outputs * inputs);
    for (std::size_t k = 0; k < 2 * rows * inputs; ++k) {
        const double* const x = &subject.inputs[k / 2 / inputs * inputs];
        points.insert(points.end(), x, x + inputs);
        points[k * inputs + k / 2 % inputs] += k % 2 == 0 ? step : -step;
    }
    const std::vector<double> y = evaluate(to_graph(subject.stack), points);
    for (std::size_t k = 0; k < slopes.size(); ++k) {
        const std::size_t at = 2 * (k / inputs / outputs * inputs + k % inputs) * outputs + k / inputs % outputs;
        slopes[k] = (y[at] - y[at + outputs]) / (2 * step);
    }
    return slopes;
}

template <class T>
void check_outputs(const network_case& subject, const contender& who, std::span<const T> got) {
    constexpr double rounding = sizeof(T) == 4 ? 1e-4 : 1e-12;
    for (std::size_t k = 0; k < got.size(); ++k) {
        const double expected = subject.expected[k];
        if (std::abs(got[k] - expected) <= who.tolerance + rounding * (1 + std::abs(expected))) continue;
        throw generator::error(
            fmt::format("{} gives {} for output {} of {}, not {}", who.name, got[k], k, subject.shape, expected));
    }
}

/// Taken together, since a difference across the kink of a ReLU is wrong by itself.
template <class T>
void check_slopes(std::span<const double> expected, const contender& who, std::span<const T> got) {
    double errors = 0, sizes = 0;
    for (std::size_t k = 0; k < got.size(); ++k)
        errors += std::abs(got[k] - expected[k]), sizes += std::abs(expected[k]);
    if (!(errors <= 0.02 * sizes)) throw generator::error(fmt::format("{} gives a wrong Jacobian", who.name));
}

template <class T>
contest_result run_in(const network_case& subject, std::span<const contender> contenders, const contest_rules& rules) {
    const usage& use = rules.use;
    const std::size_t inputs = subject.inputs.size() / case_rows, outputs = subject.expected.size() / case_rows;
    const std::size_t rows = use.differentiates() ? use.rows_at_once : case_rows - case_rows % use.rows_at_once;
    const std::vector<double> slopes = expected_slopes(subject, use.differentiates() ? rows : 0);
    const std::vector<T> x(subject.inputs.begin(), subject.inputs.end());
    std::vector<T> y(std::max(rows * outputs, slopes.size()));

    std::vector<std::function<void()>> works;
    std::vector<std::size_t> owners;
    for (std::size_t who = 0; who < contenders.size(); ++who) {
        for (const way& each : contenders[who].ways) {
            if (each.*use.function == nullptr) continue;
            owners.push_back(who);
            works.emplace_back([&, run = each.*use.function, step = use.rows_at_once] {
                for (std::size_t first = 0; first < rows; first += step)
                    run(&x[first * inputs], &y[first * outputs], step);
            });
            std::ranges::fill(y, std::numeric_limits<T>::quiet_NaN());
            works.back()();
            slopes.empty() ? check_outputs<T>(subject, contenders[who], y)
                           : check_slopes<T>(slopes, contenders[who], y);
        }
    }

    // A way that is far behind its contender's best cannot win, and is spared the long race.
    contest_result result{std::vector(contenders.size(), std::numeric_limits<double>::infinity())};
    const auto note = [&](const std::vector<double>& seconds) {
        for (std::size_t k = 0; k < owners.size(); ++k)
            result.times[owners[k]] = std::min(result.times[owners[k]], seconds[k]);
        return seconds;
    };
    const std::vector<double> heats = note(race(works, 2));
    for (std::size_t k = works.size(); k-- > 0;) {
        if (heats[k] < 1.5 * result.times[owners[k]]) continue;
        works.erase(works.begin() + static_cast<std::ptrdiff_t>(k));
        owners.erase(owners.begin() + static_cast<std::ptrdiff_t>(k));
    }
    hardware_limit limit(subject, use, sizeof(T), rules.probes);
    std::ranges::move(limit.works(), std::back_inserter(works));
    const std::vector<double> finals = note(race(works, rules.rounds));
    result.limit = 1e9 * limit.seconds(std::span(finals).subspan(owners.size()));
    for (double& time : result.times) time *= 1e9 / static_cast<double>(rows);
    return result;
}

}  // namespace

contest_result run_contest(const network_case& subject, std::span<const contender> contenders,
                           const contest_rules& rules) {
    return (rules.number_type == generator::precision::f32 ? run_in<float> : run_in<double>)(subject, contenders,
                                                                                             rules);
}

}  // namespace netbake::benchmarks
