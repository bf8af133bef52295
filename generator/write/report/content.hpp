#pragma once

/// Everything that a report shows. It is all measured beforehand, by api/report_content.cpp: this folder only draws.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <netbake/generator/measures.hpp>
#include <netbake/generator/summary.hpp>

namespace netbake::generator {

/// At least one row of a table, with the model's outputs for it. The three arrays are row-major.
struct evaluated_rows {
    std::string name{};  ///< "training", "validation" or "test", or else the table's
    std::size_t count = 0;
    std::vector<double> inputs{};
    std::vector<double> targets{};
    std::vector<double> outputs{};
};

/// The trainer's error on one split: x is the epoch, and y the error.
struct learning_curve {
    std::string split;
    std::vector<point> errors{};
};

/// The trainer's errors with the weights that one run kept.
struct run_errors {
    double training = 0;
    std::optional<double> validation{};

    /// What runs are compared by.
    double score() const { return validation.value_or(training); }
};

/// How a network of fixed shape was trained.
struct fit_history {
    std::string measure{};                          ///< what the trainer's error is, such as "cross-entropy"
    std::vector<std::optional<run_errors>> runs{};  ///< none for a run that diverged or never began
    std::size_t chosen_run = 0;
    std::size_t chosen_epoch = 0;
    std::vector<learning_curve> curves{};  ///< of the chosen run
    std::string outcome{};                 ///< a sentence on why it stopped
};

/// A network that a search tried: x is its multiply-adds per call, and y its error on held-out rows.
struct tried_network {
    point place{};
    bool was_dropped = false;  ///< before all its folds had run
};

/// How a network's shape was searched for.
struct search_history {
    std::string measure{};
    std::vector<tried_network> candidates{};
    point chosen{};
    std::vector<point> merges{};  ///< the chosen design with one run, with two merged, and so on
    std::optional<double> goal{};
    std::string outcome{};  ///< a sentence on what was tried and kept
};

/// The outputs of a model of one input, across that input's range.
struct response_curve {
    std::vector<double> inputs{};
    std::vector<double> outputs{};  ///< row-major
    bool range_is_known = true;     ///< or else it is only -1 to 1
    bool is_logarithmic = false;    ///< whether the model takes the input's logarithm
};

/// A target's predictions in some typical rows, as one input goes across its range or through its categories.
struct input_response {
    std::string name{};
    std::vector<std::string> categories{};
    bool is_logarithmic = false;   ///< whether the model takes the input's logarithm
    std::vector<double> places{};  ///< the input's values, or the numbers of its first categories

    /// Curves with a value for each place. There is one mean over the rows, or a classifier's one for each label.
    std::vector<std::vector<double>> means{};
    std::vector<std::vector<double>> single_rows{};  ///< a few, of a regression
};

/// How much the error rises when an input is shuffled among the rows. The error is the RMSE, in decades for a
/// logarithmic target, or a classifier's percentage of misclassified rows.
struct input_importance {
    std::string name;
    double rise = 0;
};

struct target_influence {
    std::size_t target = 0;
    bool is_logarithmic = false;
    std::vector<input_importance> importances{};  ///< from the largest down; of a sample, where all would take too long
    std::vector<input_response> responses{};      ///< to the first few of those inputs
};

/// What the inputs do to the featured targets.
struct input_influence {
    bool has_targets = false;     ///< or else errors are measured from the model's own outputs
    bool rows_are_drawn = false;  ///< within the inputs' ranges, for want of a table
    std::size_t input_columns = 0;
    std::size_t rows_used = 0;     ///< for the importances
    std::size_t typical_rows = 0;  ///< for the responses
    std::vector<target_influence> targets{};
};

/// A report leaves out the parts that it is given nothing for.
struct report_content {
    std::string name{};  ///< for the title; may be empty
    model_summary summary{};
    fact_list facts{};  ///< about the table, the columns and the cost

    /// The last split is the one that training had least to do with, so targets and faults are judged on it.
    std::vector<evaluated_rows> splits{};
    std::vector<split_errors> errors{};  ///< one for each of the splits

    /// Names the code that gave the outputs and errors, such as "the int8 code". Empty if the model itself did.
    std::string computed_by{};

    std::vector<std::size_t> logarithmic_outputs{};  ///< the targets that are fitted as logarithms

    std::optional<fit_history> fit{};
    std::optional<search_history> search{};
    std::optional<response_curve> response{};    ///< of a model with one input value
    std::optional<input_influence> influence{};  ///< of any other; always of the model itself
    std::optional<fault_tolerance> faults{};     ///< always of the model itself
};

}  // namespace netbake::generator
