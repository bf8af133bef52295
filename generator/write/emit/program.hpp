#pragma once

/// A model as the kernels run it: a list of calls on packed constants and a few reused buffers.

#include <string>
#include <vector>

#include "emit/emit.hpp"
#include "passes/checked.hpp"

namespace netbake::generator {

/// A member of a constant.
struct number_array {
    std::string member;
    std::vector<double> values;
    bool holds_words = false;  ///< unsigned 32-bit integers
};

struct constant {
    std::string comment{};
    std::string type;
    std::string name{};
    std::vector<number_array> arrays{};
    std::string parameters{};  ///< the text of a last member, which is no array
};

/// result = kernel(pass, arguments..., buffer)
struct call {
    std::string result;
    std::string kernel;
    std::vector<std::string> arguments;
    std::size_t buffer = 0;
};

struct program {
    graph network;                           ///< simplified
    precision number_type = precision::f32;  ///< the caller's
    precision arithmetic = precision::f32;
    bool by_columns = false;
    std::vector<constant> constants{};
    std::vector<call> calls{};
    std::vector<std::size_t> buffer_widths{};
    std::size_t scratch_width = 0;  ///< what a kernel keeps for each row while it runs

    /// What the source calls the numbers that it computes with.
    std::string_view number_name() const { return arithmetic == number_type ? "scalar" : "float"; }
};

/// Throws, naming the layer, if a number does not fit the precision.

program lower(const graph& network, precision number_type);

program lower_simplified(graph network, precision number_type, precision arithmetic);

footprint measure_footprint(const program& code);

}  // namespace netbake::generator
