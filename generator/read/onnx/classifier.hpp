#pragma once

/// A netbake classifier gives one value for each class, and its label is that of the largest. An ONNX classifier gives
/// its label and its scores or probabilities as separate outputs, which may come from different nodes. This finds the
/// one set of values that serves for both.

#include <span>
#include <string>

#include "model/model.hpp"
#include "onnx/builder.hpp"

namespace netbake::generator::importing {

struct classifier_output {
    column target;   ///< its name and its labels
    node_id values;  ///< whose largest is the file's label, in float too
};

/// At least one of the outputs must be a label, or values under labels. Refuses outputs that are not all about the same
/// choice of class.
classifier_output as_classifier(graph_builder& builder, std::span<const tensor> outputs,
                                std::span<const std::string> names);

}  // namespace netbake::generator::importing
