// Choosing the columns that are fitted as logarithms. Scaled as it is, a column that spans decades has most of its rows
// in a sliver of its range, where a network cannot tell them apart.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fit/rows.hpp"
#include "model/dataset.hpp"
#include "model/logarithms.hpp"

namespace netbake::generator {

/// What the user asks for.
struct log_request {
    std::optional<std::vector<std::string>> columns{};  ///< chosen by the rule where unset

    /// A form of output that was asked for and cannot take logarithms, if any. The rule then only leads to a note.
    std::string barred_by{};
    std::function<void(const std::string&)> on_note{};  ///< may be empty
};

/// The rule takes only columns that are positive in every row of both tables, and looks at the middle 90% of their
/// `training` rows. An input is taken if those span a wide range, with the median near its foot. A target is taken if
/// they span a wide range, and a short trial fit is clearly better with the logarithm.
///
/// Throws if a column that is named is unknown, or is not all positive numbers. `validation` may be null.
log_columns choose_logarithms(const log_request& request, const row_set& training, const dataset& data,
                              const dataset* validation);

/// Throws, naming the column and the row, if a target that a given model fits as a logarithm is not positive.
void check_logged_targets(const log_columns& logs, const dataset& data, const dataset* validation);

}  // namespace netbake::generator
