#pragma once

/// The steps before and after training, which a plain fit and a search share.

#include <vector>

#include "fit/fit.hpp"
#include "fit/rows.hpp"
#include "model/layer_stack.hpp"

namespace netbake::generator {

struct split_sets {
    row_set training;
    row_set validation;
    row_set test;
};

/// A validation table, if there is one, stands in for the split's validation rows.
split_sets gather(const dataset& data, const row_split& split, const dataset* validation);

void choose_scaling(layer_stack& stack, scaling kind, const row_set& rows);

split_sets to_network_units(split_sets sets, const layer_stack& stack, const dataset& data);

/// The ranges cover the whole table, and whatever the model was trained on before.
model trained_model(const model& start, const layer_stack& stack, const dataset& data);

/// Of each split that has rows.
std::vector<split_errors> errors_on(const model& trained, const split_sets& sets);

}  // namespace netbake::generator
