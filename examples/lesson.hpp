#pragma once

// What the examples share: stating what a run shows, and sampling a curve.

#include <array>
#include <cstdio>
#include <cstdlib>

#include <netbake/netbake.hpp>

/// Prints what the figures above show. If they do not show it, the program fails.
inline void conclude(const char* statement, bool holds) {
    std::printf("%s %s\n\n", holds ? "=>" : "NOT TRUE:", statement);
    if (!holds) std::exit(EXIT_FAILURE);
}

/// Evenly spaced samples of a curve, from x = first to x = last.
template <std::size_t Count>
constexpr auto samples_of(auto curve, double first, double last) {
    std::array<netbake::sample<double, 1, 1>, Count> samples;
    for (std::size_t q = 0; q < Count; ++q) {
        const double x = first + (last - first) * static_cast<double>(q) / (Count - 1);
        samples[q] = {{x}, {curve(x)}};
    }
    return samples;
}
