#pragma once

#include "support/cases.hpp"
#include "training/entry.hpp"

namespace netbake::benchmarks {

/// Each is a shape and a number of rows, written "8-10-1x1030".
std::vector<std::string> listed_problems();
std::vector<std::string> drawn_problems(std::size_t count, std::uint64_t seed);

/// Noisy samples of a random tansig network, to be learnt by another of the same shape.
struct training_problem {
    std::string name;
    std::size_t rows;
    network_case teacher;
    std::vector<double> targets = teacher.expected;

    explicit training_problem(const std::string& written);

    std::vector<double> start(std::uint64_t seed) const;
    double error(std::span<const double> parameters) const;

    /// Twice the noise's variance.
    static constexpr double goal = 2 * 0.1 * 0.1 / 3;
};

/// A contender, as the tool calls it.
void run_with_engine(const training_problem& problem, std::size_t threads, const training_request& request,
                     training_reply& reply);

}  // namespace netbake::benchmarks
