#pragma once

/// A program says how a model is computed: typed steps on numbered buffers, in the order of the work.
///
/// `lower` makes one from a graph, and passes turn it into others: with shortcuts, in integers, or with its
/// derivatives. Every writer prints a program, and `run` interprets it. So the sizes, the errors and the self-test that
/// a header states all come from the same steps as its code.

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "program/constants.hpp"
#include "program/steps.hpp"

namespace netbake::generator {

/// The kernels that a program is meant for.
enum class code_style {
    vector,  ///< the library's C++ kernels, on floating-point vectors
    tiled,   ///< scalar loops that keep several neurons' sums in registers: C, and integers in either language
    plain,   ///< the simplest loops, for review
};

/// A step is known by its place in the program, and so is the row of numbers that it yields.
using step_id = std::size_t;

struct step {
    step_kind kind;
    std::vector<step_id> operands{};
    std::size_t width = 0;                  ///< how many numbers it yields
    element_type type = element_type::f32;  ///< of those numbers

    /// A tangent is a row of derivatives by one input. Its step runs once for each input, after all the other steps.
    /// Where it has an operand that is no tangent, that operand is the same every time.
    bool is_tangent = false;

    /// Where its numbers go; set by `lay_out`. None where they stay in an array of the caller's.
    std::optional<std::size_t> buffer{};
};

/// Room for one step's numbers at a time. No step writes to a buffer that it also reads.
struct buffer {
    std::size_t width = 0;
    element_type type = element_type::f32;
    bool is_tangent = false;
};

struct program {
    code_style style = code_style::vector;
    precision number_type = precision::f32;  ///< of the caller's inputs and outputs
    precision arithmetic = precision::f32;   ///< float in a double program that gives up accuracy for speed
    std::optional<integer_width> integers{};

    /// Layers are shared, so that a pass can copy a large program cheaply.
    std::vector<std::shared_ptr<const layer>> layers{};
    std::vector<stored_array> arrays{};  ///< every other constant

    /// The first is the input. A step follows its operands, and tangents follow all the others.
    std::vector<step> steps{};
    step_id output = 0;
    std::optional<step_id> output_tangent{};  ///< in a program that gives the Jacobian

    bool has_split_layers = false;  ///< whether `without_zero_blocks` has cut any

    std::vector<buffer> buffers{};    ///< set by `lay_out`
    bool batches_by_columns = false;  ///< likewise: whether a batch's vectors run across rows

    std::size_t input_count() const { return steps.front().width; }
    std::size_t output_count() const { return steps[output].width; }

    /// A model may give only constants.
    bool reads_input() const {
        const auto is_a_reader = [](const step& each) { return std::ranges::count(each.operands, step_id{0}) > 0; };
        return output == 0 || std::ranges::any_of(steps, is_a_reader);
    }

    step_id add(step next) {
        steps.push_back(std::move(next));
        return steps.size() - 1;
    }
    array_id add(stored_array array) {
        arrays.push_back(std::move(array));
        return arrays.size() - 1;
    }
    layer_id add(layer next) {
        layers.push_back(std::make_shared<const layer>(std::move(next)));
        return layers.size() - 1;
    }
};

}  // namespace netbake::generator
