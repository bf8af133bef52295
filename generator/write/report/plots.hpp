#pragma once

/// The plots of a report. Each stays small however much it is given, and says what it left out.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "fit/fit.hpp"
#include "fit/rows.hpp"
#include "report/faults.hpp"
#include "report/picture.hpp"
#include "search/search.hpp"

namespace netbake::generator {

/// Some rows, and the model's outputs for them.
struct predicted_rows {
    std::string name;
    row_set rows;
    std::vector<double> outputs;
};

using split_list = std::span<const predicted_rows>;

/// The toolbox's `ploterr`.
picture plot_history(const fit_result& fit);
picture plot_restarts(const fit_result& fit);
picture plot_candidates(const search_result& search);

picture plot_agreement(const model& fitted, split_list splits, std::size_t target);
picture plot_residuals(const model& fitted, split_list splits, std::size_t target);
picture plot_residual_histogram(const model& fitted, split_list splits, std::size_t target);

/// For a model of one input. A classifier gives a curve for each label.
picture plot_curve(const model& fitted, split_list splits, std::size_t target);

picture plot_knockouts(const model& fitted, const fault_tolerance& faults, std::size_t target);
picture plot_noise(const model& fitted, const fault_tolerance& faults, std::size_t target);

}  // namespace netbake::generator
