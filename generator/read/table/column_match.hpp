#pragma once

/// Decides which of a table's columns feed a model that exists already.
///
/// Columns go by name where both sides have names, and otherwise by position, with any targets last. Evidence against
/// the positions never picks another order: it stops the reading, and the message says which option settles it.

#include <span>
#include <string>
#include <vector>

#include "model/model.hpp"
#include "table/dataset.hpp"
#include "table/table_reader.hpp"

namespace netbake::generator::tables {

/// What the names of a model's inputs are worth.
enum class input_naming {
    none,      ///< it has none
    numbered,  ///< column1, column3 and so on: the positions in a training table that had no header
    optional,  ///< an imported graph's, which the table may lack
    required   ///< those of the training table's header
};

/// What a model asks of a table.
struct wanted_columns {
    std::vector<column> inputs;   ///< x1, x2 and so on where they have no names
    std::vector<column> outputs;  ///< y1, y2 and so on, likewise
    input_naming naming = input_naming::none;
    bool outputs_have_names = false;
    std::span<const value_range> input_ranges;  ///< the model's own: one for each input value, or none
};

wanted_columns columns_wanted_by(const model& known);

/// The columns of a table that are read, in the model's order.
struct column_selection {
    positions sources;  ///< the inputs, then any targets
    std::size_t input_count = 0;
};

struct column_match {
    column_selection selection;
    std::vector<column> columns;  ///< one for each source: the model's, with the table's name where it has none
    std::vector<std::string> notes;
};

/// Reads no rows. Throws if the table lacks a column, or if it is in doubt which columns are the inputs.
column_match match_columns(const wanted_columns& wanted, const table_reader& table, targets_are targets,
                           const column_choice& choice);

}  // namespace netbake::generator::tables
