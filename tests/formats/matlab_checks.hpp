#pragma once

/// What the tests of the two MATLAB readers share.

#include <cmath>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include "matlab/matlab.hpp"
#include "model/layer_stack.hpp"
#include "passes/tidy_import.hpp"
#include "support/scratch_folder.hpp"

namespace netbake::testing {

using numbers = std::vector<double>;

/// The contents of a file in tests/formats/matlab.
inline std::string matlab_fixture(const std::string& name) {
    return read_text(std::filesystem::path(NETBAKE_SOURCE_DIR) / "tests/formats/matlab" / name);
}

inline generator::model from_m(const std::string& text) {
    return generator::tidy_import(generator::matlab::parse_function(text, "n.m"));
}

inline generator::model from_mat(const std::string& bytes) {
    return generator::tidy_import(generator::matlab::parse_saved_network(bytes, "n.mat"));
}

inline void check_gives(const generator::model& read, const numbers& inputs, const numbers& expected) {
    REQUIRE(read.network.input_count() == inputs.size());
    const numbers outputs = generator::evaluate(read.network, inputs);
    REQUIRE(outputs.size() == expected.size());
    for (std::size_t k = 0; k < outputs.size(); ++k) CHECK(outputs[k] == doctest::Approx(expected[k]).epsilon(1e-12));
}

/// Both readers are given one sample network, in matrix_form.m and by `mat_writer::network`. It removes the second of
/// three inputs, scales the others, and has a tansig layer of two neurons and one scaled output.
inline void check_is_sample_network(const generator::model& read) {
    const double unscaled = 0.3 + 2 * std::tanh(-1.4) - std::tanh(-0.325);
    const double expected = (unscaled + 1) * 50 + 100;
    for (const double removed : {99.0, std::nan(""), HUGE_VAL}) check_gives(read, {2.5, removed, 13}, {expected});

    // It can be trained further, as a plain chain that keeps its scaling and its full input width.
    const generator::layer_stack stack = generator::to_layer_stack(read.network);
    CHECK(generator::layer_sizes(stack.layers) == "3-2-1");
    CHECK(stack.input_scaling.has_value());
    check_gives({generator::to_graph(stack)}, {2.5, 99, 13}, {expected});
}

}  // namespace netbake::testing
