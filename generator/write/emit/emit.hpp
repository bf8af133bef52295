#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace netbake::generator {

struct emit_options {
    std::string name;                        ///< from `model_identifier`
    std::optional<precision> number_type{};  ///< the model's default where unset
    std::vector<double> typical_inputs{};    ///< row-major; drawn from the model's input ranges where empty
    std::optional<double> tolerance{};       ///< the error in an output that may be traded for speed
    std::optional<integer_width> integers{};
};

/// What a baked model costs on its target.
struct footprint {
    std::size_t multiply_adds = 0;
    std::size_t weight_bytes = 0;   ///< constant data, padding included
    std::size_t working_bytes = 0;  ///< buffers on the stack during one call
};

struct emitted_source {
    std::string text;
    std::vector<std::string> notes;  ///< what the user should be told, such as the measured accuracy
};

/// Makes any text a C and C++ identifier that clashes with no keyword and nothing in the standard libraries.
std::string model_identifier(std::string_view wanted);

footprint measure_footprint(const model& source, precision number_type);

/// The footprints of every form that the model can be emitted in, each with its name.
std::vector<std::pair<std::string, footprint>> measure_footprints(const model& source);

/// A standalone C++17 header.
emitted_source emit_cpp(const model& source, const emit_options& options);

/// A freestanding C99 header.
emitted_source emit_c(const model& source, const emit_options& options);

/// A C++20 header that declares the model as a typed network of the library.
emitted_source emit_trainable(const model& source, const emit_options& options);

}  // namespace netbake::generator
