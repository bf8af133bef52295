#pragma once

/// Markdown tables, printed a row at a time.

#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace netbake::benchmarks {

inline void print_row(std::string_view first, const std::vector<std::string>& cells) {
    fmt::print("| {:<36} | {:>8} |\n", first, fmt::join(cells, " | "));
    std::fflush(stdout);
}

inline void print_heading(std::string_view first, const std::vector<std::string>& cells) {
    fmt::print("\n");
    print_row(first, cells);
    print_row("---", std::vector<std::string>(cells.size(), "--:"));
}

/// Three digits or more. A contender that did not run has no finite time.
inline std::string figure(double value) {
    return std::isfinite(value) ? fmt::format("{:.{}f}", value, value < 10 ? 2 : value < 100 ? 1 : 0) : "-";
}

}  // namespace netbake::benchmarks
