#pragma once

/// The networks that are timed, with random weights and rows.

#include <cstdint>
#include <string>
#include <vector>

#include "compile.hpp"
#include "model/layer_stack.hpp"

namespace netbake::benchmarks {

inline constexpr std::size_t case_rows = 1024;

/// The shapes that every run starts with, written as "8-10-1:tansig" or "64-64-10:relu:softmax".
std::vector<std::string> listed_shapes();

/// 1 to 512 inputs, 1 to 6 layers, any width and every activation in turn.
std::vector<std::string> drawn_shapes(std::size_t count, std::uint64_t seed);

struct network_case {
    std::string shape;
    generator::layer_stack stack{};
    std::vector<double> inputs{};
    std::vector<double> expected{};

    /// Weights and inputs are exact in float, so both precisions run the same network.
    explicit network_case(std::string written_shape, std::size_t rows = case_rows, double input_size = 1);

    /// The network as a header, for inputs from -1 to 1.
    std::string header(const std::string& name, const generator::compile_options& options) const;

    /// From the least to the largest value of the output that varies most.
    double output_range() const;
};

}  // namespace netbake::benchmarks
