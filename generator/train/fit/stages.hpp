// The steps before and after training, which a plain fit and a search share.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fit/fit.hpp"
#include "fit/rows.hpp"
#include "model/layer_stack.hpp"

namespace netbake::generator {

struct split_sets {
    row_set training{};
    row_set validation{};
    row_set test{};
};

/// A validation table, if there is one, stands in for the split's validation rows.
split_sets gather(const dataset& data, const row_split& split, const dataset* validation);

/// Sets the stack's scalings to suit the rows and its logarithms. A classifier's outputs are probabilities, and stay
/// unscaled.
void choose_scaling(layer_stack& stack, scaling kind, const row_set& given);

/// Applies the stack's logarithms and scalings. Throws if a value overflows, or if a classifier's targets are not
/// labels. The dataset gives the columns' names.
split_sets to_network_units(split_sets sets, const layer_stack& stack, const dataset& data);

/// `start` with the stack as its network. Its ranges cover the whole table, and whatever it was trained on before.
model trained_model(const model& start, const layer_stack& stack, const dataset& data);

/// The errors of each split that has rows. The sets are in the user's units.
std::vector<split_errors> errors_on(const model& trained, const split_sets& sets);

/// The name of the column behind one of a row's values. A column of categories stands for several values.
std::string column_name_of_value(const std::vector<column>& columns, std::size_t value);

}  // namespace netbake::generator
