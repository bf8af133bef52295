// The stages of a search in their order: exploring, converging where there is no noise, finishing the winner, and
// comparing it with the plain network.
#pragma once

#include "fit/stages.hpp"
#include "model/layer_stack.hpp"
#include "search/search.hpp"

namespace netbake::generator {

/// Takes a stack with no hidden layer, and rows in its units. Fills in the stack's layers and weights, and the result's
/// account of the search. If the outcome is the plain network, the result has its model, split and errors too.
void search_stack(layer_stack& stack, search_result& result, const split_sets& sets, const dataset& data,
                  const fit_options& fitting, const search_options& options);

}  // namespace netbake::generator
