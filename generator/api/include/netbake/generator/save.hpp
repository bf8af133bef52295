#pragma once

/// Writing a model to files: as source code, as another model format, or as a report.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <netbake/generator/model.hpp>
#include <netbake/generator/table.hpp>

namespace netbake::generator::api {

/// The files to write, and how to make the headers among them.
struct output_options {
    /// Each extension names a format: .hpp (C++), .h (C), .json, .onnx, .html (a report) or .svg (a picture).
    std::vector<std::filesystem::path> files{};

    std::optional<std::string> name{};       ///< a header's namespace or prefix; each file's stem where unset
    std::optional<std::string> precision{};  ///< "f32", "f64", "int16" or "int8"
    std::optional<double> tolerance{};       ///< the error in an output that a header may trade for speed
    std::vector<std::string> calls{};        ///< from "predict", "batch", "jacobian", "in_range" and "self_test"
    bool plain = false;                      ///< the simplest code, for review
    bool trainable = false;                  ///< a typed network that can go on learning
};

/// The largest difference between a header's outputs and the model's, in the outputs' units. Of several headers it is
/// the largest. Either figure is missing where no header was written, or where there is nothing to measure on.
struct deviation {
    std::optional<double> on_data{};   ///< on the table's rows
    std::optional<double> in_range{};  ///< that a search finds within the ranges of the inputs
};

struct save_result {
    /// The model, with the table's names for targets that had none. Its record of training agrees with `errors`.
    model_summary summary{};

    /// On each split that has rows, or on the "data"; none without targets.
    std::vector<split_errors> errors{};

    /// Where a precision below f64 or a tolerance was asked for, the errors are those of that code, and this names it,
    /// as in "the int8 code". Where it is empty, they are the model's own.
    std::string computed_by{};

    api::deviation deviation{};
    std::optional<std::size_t> multiply_adds{};  ///< in one call; of several headers, the most
};

struct save_options {
    std::optional<table> data{};  ///< rows to calibrate and measure the headers on, and for a report
    column_options columns{};
    note_handler on_note{};
};

/// Writes all the files or none. Refuses one that would replace the model's own file or the table.
save_result save(const model& source, const output_options& output, const save_options& options = {});

}  // namespace netbake::generator::api
