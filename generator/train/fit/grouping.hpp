// Choosing what is held out whole, so that held-out rows are as new to a model as those it will meet later.
//
// The first of these that a table has is chosen: several files, rows in time order (time_order.hpp), or rows that
// repeat (copies.hpp). The choice does not depend on the seed. split.hpp then deals the groups out.
#pragma once

#include <string>

#include "model/dataset.hpp"

namespace netbake::generator {

enum class split_unit { automatic, rows, blocks, files, column };

struct split_choice {
    split_unit unit = split_unit::automatic;
    std::string column{};        ///< the name of the one that gave the dataset its `label_of_row`
    bool holds_out_test = true;  ///< false where a table gives the test rows, or there are none
};

/// Throws if the table cannot be split as was asked.
row_groups choose_groups(const dataset& data, const split_choice& choice = {});

}  // namespace netbake::generator
