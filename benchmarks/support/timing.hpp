#pragma once

/// The benchmarks' stopwatch.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <limits>
#include <span>
#include <vector>

namespace netbake::benchmarks {

inline double seconds_for(const std::function<void()>& work, std::size_t repeats = 1) {
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t k = 0; k < repeats; ++k) work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Each work's best time in seconds. They take turns, so that whatever disturbs the machine meets them all.
inline std::vector<double> race(std::span<const std::function<void()>> works, std::size_t rounds) {
    constexpr double shortest_turn = 200e-6;
    std::vector<double> best(works.size(), std::numeric_limits<double>::infinity());
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t k = 0; k < works.size(); ++k) {
            const double repeats = std::ceil(shortest_turn / best[k]);
            // A short work is first run untimed, to bring its data back into the caches.
            if (best[k] < 10 * shortest_turn) works[k]();
            const std::size_t count = std::max<std::size_t>(static_cast<std::size_t>(repeats), 1);
            best[k] = std::min(best[k], seconds_for(works[k], count) / static_cast<double>(count));
        }
    }
    return best;
}

inline double geometric_mean(std::span<const double> ratios) {
    double logarithms = 0;
    for (const double ratio : ratios) logarithms += std::log(ratio);
    return std::exp(logarithms / static_cast<double>(ratios.size()));
}

}  // namespace netbake::benchmarks
