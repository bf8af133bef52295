#pragma once

/// What is measured about a model: its errors on some rows, its tolerance of faults and its error surfaces.
/// These are plain values, which the API returns and the reports print.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace netbake::generator {

/// Of |predicted - actual| / |actual|, so 0.01 is 1%.
struct relative_errors {
    double median = 0;
    double largest = 0;
};

/// The errors in one target of a regression, in the target's own units.
struct output_errors {
    double rmse = 0;
    double mean_absolute = 0;
    double largest = 0;                 ///< the largest absolute error
    std::optional<double> r_squared{};  ///< none where the target is constant; 1 only for an exact fit

    /// Only for a target that is fitted as a logarithm.
    std::optional<relative_errors> relative{};
};

/// How many rows have some label, and in how many of those it is also the likeliest.
struct class_recall {
    std::size_t present = 0;
    std::size_t found = 0;
};

struct class_errors {
    double accuracy = 0;       ///< the share of rows whose likeliest label is the right one
    double cross_entropy = 0;  ///< the mean of -ln p, where p is the probability of the right label

    /// One for each label.
    std::vector<class_recall> recalls{};
};

struct model_errors {
    std::size_t rows = 0;
    std::vector<output_errors> outputs{};   ///< of a regression, one for each target
    std::optional<class_errors> classes{};  ///< of a classifier
};

/// A simple model that a network should beat. It is fitted to the training rows alone.
struct baseline {
    std::string name;  ///< "mean" or a classifier's "commonest"; "linear"; or "log-linear"
    model_errors errors;
    std::size_t fitted_rows = 0;  ///< fewer than the training rows, where all would take too long
};

/// The errors on one part of a table: "training", "validation" or "test", or "data" for a whole table.
struct split_errors {
    std::string name;
    model_errors errors;

    /// On the same rows, from the simplest up. Only the last split of a model that was just trained has them.
    std::vector<baseline> baselines{};
};

/// The RMSE of each target; for a classifier, the percentage of rows that it gets wrong.
using fault_errors = std::vector<double>;

/// A hidden neuron whose output is stuck at 0. Dense layers and their neurons count from 1.
struct knockout {
    std::size_t layer = 0;
    std::size_t neuron = 0;
    fault_errors errors{};
};

/// Every weight and bias is off by its own random share, drawn evenly from -percent to percent.
struct noise_level {
    double percent = 0;
    fault_errors mean{};   ///< over the draws
    fault_errors worst{};  ///< likewise
};

/// How the error grows when part of a network fails.
struct fault_tolerance {
    std::size_t rows_given = 0;
    std::size_t rows_used = 0;  ///< fewer, where all would take too long
    std::size_t hidden_neurons = 0;
    std::size_t draws = 0;  ///< at each level of noise
    fault_errors intact{};
    std::vector<knockout> knockouts{};  ///< of a sample of the hidden neurons, where all would take too long
    std::vector<noise_level> noise{};
};

/// A place in a plane: two weights on an error surface, or a pixel of a picture.
struct point {
    double x = 0;
    double y = 0;
};

struct surface_axis {
    std::string name;
    std::vector<double> values;  ///< at least two, evenly spaced and rising
};

/// The error on a grid of two weights, while the others stay as they are.
struct error_surface {
    std::string title{};
    std::string measure{};  ///< "sum of squared errors" or "cross-entropy"
    std::string note{};     ///< sentences on the rows and the path
    surface_axis x{};
    surface_axis y{};
    std::vector<double> errors{};    ///< finite; a row for each y, a column for each x
    point lowest{};                  ///< where on the grid the error is lowest
    std::optional<point> present{};  ///< the model's own two weights
    std::vector<point> path{};       ///< of a descent, if one was asked for

    double at(std::size_t column, std::size_t row) const { return errors[row * x.values.size() + column]; }
};

}  // namespace netbake::generator
