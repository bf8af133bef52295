#pragma once

/// How well a model does on some rows, in the targets' own units.

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/engine.hpp"
#include "model/model.hpp"

namespace netbake::generator {

struct output_errors {
    double rmse = 0;
    double mean_absolute = 0;
    double largest = 0;
    std::optional<double> r_squared{};  ///< none where the target is constant
};

struct class_errors {
    double accuracy = 0;
    double cross_entropy = 0;
};

struct model_errors {
    std::size_t rows = 0;
    std::vector<output_errors> outputs{};   ///< of a regression, one for each target
    std::optional<class_errors> classes{};  ///< of a classifier
};

/// With no rows there are no measures.
model_errors measure_errors(const model& fitted, sample_rows rows);

/// The error that a trainer sees: cross-entropy behind a softmax, and otherwise squared errors.
double trainer_error(std::span<const layer_shape> layers, std::span<const double> parameters, sample_rows rows,
                     performance measure);

}  // namespace netbake::generator
