#pragma once

/// The error on a table as two weights vary, like `errsurf` in MATLAB's toolbox.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <netbake/generator/model.hpp>
#include <netbake/generator/table.hpp>
#include <netbake/generator/train.hpp>
#include <netbake/layer_shape.hpp>

namespace netbake::generator::api {

struct surface_options {
    column_options columns{};

    /// Without a model, the weights are those of one neuron, and the table has one input and one target.
    std::optional<api::model> model{};
    std::vector<std::string> weights{};       ///< two of the model's, each wLAYER.NEURON.INPUT or bLAYER.NEURON
    std::optional<std::string> activation{};  ///< of the one neuron

    std::optional<value_range> x_range{};
    std::optional<value_range> y_range{};
    std::vector<std::size_t> points{};  ///< along both ranges, or along x and along y

    /// Follow a path downhill: the trainer's, or else the steepest. A start, an algorithm or epochs imply it.
    bool path = false;
    std::optional<point> start{};
    trainer_options trainer{};

    std::vector<std::filesystem::path> files{};  ///< to draw it in (.svg, .html), or for its numbers (.csv)
    note_handler on_note{};
};

error_surface measure_error_surface(const table& rows, const surface_options& options = {});

}  // namespace netbake::generator::api
