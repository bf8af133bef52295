#pragma once

/// Replaces formulas that an exporter spelled out in small steps by the graph's own operations, which are faster and
/// can be trained. A formula is replaced only where its structure proves it the same for every input. No value is ever
/// tried: functions that agree on many inputs may still differ on the next.

#include "model/graph.hpp"

namespace netbake::generator {

/// Finds GELU in both its forms, SiLU, the sigmoid, layer norm and RMS norm. Their constants may be off by the rounding
/// of `number_type`. Takes the graph as a reader gives it, before `into_layers`.
graph recognise_functions(graph network, precision number_type);

/// Gives a graph that ends in probabilities its plainest form: they are not normalised twice, and those of two classes
/// become a softmax layer, which can be trained. Takes the graph after `into_layers`.
graph recognise_probabilities(graph network);

}  // namespace netbake::generator
