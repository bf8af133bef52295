#pragma once

/// The problems that trainers are timed on. Each is named by a shape and a number of rows, as in "8-10-1x1030".

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "support/cases.hpp"

namespace netbake::benchmarks {

/// The problems that every run has, unless the user names others.
std::vector<std::string> listed_problems();

/// Random ones, as a check that the speed is not tuned to the listed shapes.
std::vector<std::string> drawn_problems(std::size_t count, std::uint64_t seed);

/// Noisy samples of a random tansig network, the teacher, to be learnt by another network of the same shape.
struct training_problem {
    /// The noise is uniform, up to this size either way.
    static constexpr double noise_size = 0.1;
    static constexpr double noise_variance = noise_size * noise_size / 3;

    /// A mean squared error that shows that the teacher has been learnt, and that most starts reach.
    static constexpr double goal = 2 * noise_variance;

    std::string name;
    std::size_t rows;
    network_case teacher;
    std::vector<double> targets;

    explicit training_problem(const std::string& written_name);

    std::vector<double> starting_parameters(std::uint64_t seed) const;
    double mean_squared_error(std::span<const double> parameters) const;

    /// The multiply-adds that trainlm spends on one Jacobian, as a measure of the problem's size.
    double jacobian_cost() const;
};

}  // namespace netbake::benchmarks
