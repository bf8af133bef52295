#pragma once

/// Runs a program as its header would. An integer program gives the header's own bits. A floating-point one gives them
/// but for the order of its sums, which differs from one instruction set to the next.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "program/program.hpp"

namespace netbake::generator {

struct run_options {
    /// Decides which layer a dense step takes, if it has two.
    instruction_choice where{};

    /// With a seed, every floating-point result is also moved at random by about as much as rounding can move it. That
    /// stands for the other orders of summation, and for fused multiply-adds.
    std::optional<std::uint64_t> rounding_seed{};
};

/// One target for each way in which the program's steps choose their layers. The first is the default target.
std::vector<instruction_choice> distinct_targets(const program& code);

/// From row-major inputs to row-major outputs. The inputs are first rounded to the caller's number type.
std::vector<double> run(const program& code, std::span<const double> inputs, const run_options& options = {});

/// Gives the row-major numbers of a step's first operand.
using operand_values = std::function<std::vector<double>()>;

/// Runs all the rows at once, and calls `visit` after each step. It takes no program with tangents.
void visit_steps(const program& code, std::span<const double> inputs,
                 const std::function<void(step_id, const operand_values&)>& visit);

/// For a program with tangents: for each row, a row of derivatives for each output.
std::vector<double> run_jacobian(const program& code, std::span<const double> inputs);

}  // namespace netbake::generator
