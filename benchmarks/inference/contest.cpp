#include "inference/contest.hpp"

#include <fmt/core.h>

#include "support/error.hpp"
#include "timing.hpp"

namespace netbake::benchmarks {
namespace {

template <class T>
void check(const inference_case& subject, const contender& who, std::span<const T> got) {
    constexpr double rounding = sizeof(T) == 4 ? 1e-4 : 1e-12;
    for (std::size_t k = 0; k < got.size(); ++k) {
        const double expected = subject.expected[k];
        if (std::abs(got[k] - expected) <= who.tolerance + rounding * (1 + std::abs(expected))) continue;
        throw generator::error(
            fmt::format("{} gives {} for output {} of {}, not {}", who.name, got[k], k, subject.shape, expected));
    }
}

template <class T>
std::vector<double> run_in(const inference_case& subject, std::span<const contender> contenders, const usage& use,
                           std::size_t rounds) {
    const std::size_t inputs = subject.inputs.size() / case_rows, outputs = subject.expected.size() / case_rows;
    const std::size_t rows = case_rows - case_rows % use.rows_at_once;
    const std::vector<T> x(subject.inputs.begin(), subject.inputs.end());
    std::vector<T> y(rows * outputs);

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
            check<T>(subject, contenders[who], y);
        }
    }

    // A way that is several times slower than its contender's best cannot win, and is spared the long race.
    std::vector<double> best(contenders.size(), std::numeric_limits<double>::infinity());
    for (const std::size_t length : {std::size_t{2}, rounds}) {
        const std::vector<double> seconds = race(works, length);
        for (std::size_t k = 0; k < works.size(); ++k) best[owners[k]] = std::min(best[owners[k]], seconds[k]);
        for (std::size_t k = works.size(); k-- > 0;) {
            if (seconds[k] < 2 * best[owners[k]]) continue;
            works.erase(works.begin() + static_cast<std::ptrdiff_t>(k));
            owners.erase(owners.begin() + static_cast<std::ptrdiff_t>(k));
        }
    }
    for (double& time : best) time *= 1e9 / static_cast<double>(rows);
    return best;
}

}  // namespace

std::vector<double> run_contest(const inference_case& subject, std::span<const contender> contenders, const usage& use,
                                generator::precision number_type, std::size_t rounds) {
    return (number_type == generator::precision::f32 ? run_in<float> : run_in<double>)(subject, contenders, use,
                                                                                       rounds);
}

}  // namespace netbake::benchmarks
