#pragma once

/// Plots of a model's outputs against a table's targets. A residual is the actual value less the predicted one.
/// A target that is fitted as a logarithm gets logarithmic axes, and residuals in percent of the actual value.
/// The scatter plots draw a sample of a long table, and say so.

#include <cstddef>

#include "report/content.hpp"
#include "report/picture.hpp"

namespace netbake::generator {

/// These three are for a regression with at least one split.
picture plot_agreement(const report_content& content, std::size_t target);
picture plot_residuals(const report_content& content, std::size_t target);
picture plot_residual_histogram(const report_content& content, std::size_t target);

/// For content with a response curve. A classifier gives a curve for each label.
picture plot_response(const report_content& content, std::size_t target);

}  // namespace netbake::generator
