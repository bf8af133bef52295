#pragma once

#include <string>
#include <vector>

#include "emit/program.hpp"
#include "emit/trial.hpp"

namespace netbake::generator {

/// An array of the user's names, and the word for their positions: "labels" and "label".
struct name_list {
    std::string_view array, kind;
    std::vector<std::string> names;
};

/// Of the inputs and the outputs, where they have names.
std::vector<name_list> name_lists(const model& source);

/// A template filled with the ends of the training ranges, or nothing if those are unknown.
std::string ranges_text(std::string_view file_name, const model& source, precision number_type);

/// "Layer 1: 3 inputs to 10 neurons, tansig."
std::string describe_layer(std::size_t number, layer_shape shape);

/// How closely the emitted code follows the model.
std::vector<std::string> describe_accuracy(const program& code, const trial& measured);

/// The comment that an emitted file opens with: what it is, its inputs and outputs, its accuracy and its footprint.
std::string describe_model(const model& source, std::string_view name, std::span<const std::string> accuracy,
                           const footprint& cost);

}  // namespace netbake::generator
