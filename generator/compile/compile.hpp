#pragma once

/// From a model to everything that a header needs: its programs, how far they are from the model, and what they cost.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "layout/layout.hpp"
#include "model/model.hpp"
#include "program/program.hpp"

namespace netbake::generator {

enum class language { cpp, c };

/// What a header has beside `predict`.
struct call_set {
    bool batch = false;
    bool jacobian = false;
    bool in_range = false;
    bool self_test = false;
};

struct compile_options {
    language written_in = language::cpp;
    bool plain = false;
    std::optional<precision> number_type{};  ///< `default_precision_for` where unset
    std::optional<integer_width> integers{};
    std::optional<double> tolerance{};  ///< the error in an output that may be traded for speed
    std::optional<call_set> calls{};    ///< where unset, all that the model can have, or in plain code none
    std::span<const double> data{};     ///< row-major inputs that the model will meet; may be empty
};

/// The largest difference between a program's outputs and the model's, in the outputs' units.
struct deviation {
    std::optional<double> on_data{};   ///< none without data
    std::optional<double> in_range{};  ///< that a search finds; none without ranges or data to take them from
};

struct footprint {
    std::size_t multiply_adds = 0;
    std::size_t weight_bytes = 0;              ///< constant data, padding included
    std::size_t weight_bytes_with_halves = 0;  ///< the same in a build that reads halves, which may be fewer
    std::size_t buffer_bytes = 0;              ///< of the values between `predict`'s steps
    stack_size predict{};
    std::optional<stack_size> batch{};  ///< none where the header lacks the call
    std::optional<stack_size> jacobian{};
    std::optional<stack_size> self_test{};
};

/// Rows that `self_test` runs, with the outputs that it expects and how far each may be off. All are row-major.
struct test_cases {
    std::vector<double> inputs;
    std::vector<double> outputs;
    std::vector<double> tolerances;
};

struct compiled_model {
    language written_in = language::cpp;
    call_set calls{};
    program predict{};
    std::optional<program> jacobian{};  ///< it has the same layers and arrays
    deviation error{};
    footprint cost{};
    test_cases cases{};                   ///< empty without `self_test`
    std::vector<std::string> accuracy{};  ///< lines for people: what was traded, and the deviation
};

/// The model's own, unless a float cannot carry its inputs or its outputs. Then it is f64.
precision default_precision_for(const model& source, std::span<const double> data);

/// Throws if the model does not suit the options, or if the program misses the tolerance.
compiled_model compile(const model& source, const compile_options& options);

/// Only the program that `compile` gives for `predict`, which saves measuring it.
program compile_program(const model& source, const compile_options& options);

/// The cost of what `compile` gives without a tolerance. It needs no data or ranges, and measures nothing.
footprint footprint_of(const model& source, const compile_options& options);

}  // namespace netbake::generator
