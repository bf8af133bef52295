#pragma once

/// Columns that say where a row came from, and not what the target depends on: an index, a time stamp, or the batch to
/// split by. A network would learn the table by them, and new rows would have values that it has never seen.

#include <cstddef>
#include <string>
#include <vector>

#include "model/dataset.hpp"

namespace netbake::generator::tables {

/// Takes an input column and its values out of the dataset.
void remove_input(dataset& data, std::size_t index);

/// Turns the input of this name into the dataset's `label_of_row`.
void take_as_labels(dataset& data, const std::string& name);

/// Removes the inputs that only count rows or time, and notes each. Those named in `kept` stay, and so does one that no
/// other input varies beside, or of which a target is plainly a function. Removing a time marks the dataset's groups as
/// being in time order.
void leave_out_counters(dataset& data, const std::vector<std::string>& kept);

}  // namespace netbake::generator::tables
