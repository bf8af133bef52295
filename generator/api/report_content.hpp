#pragma once

/// Measures and gathers what a report shows, so that write/report has only to draw it.

#include <string>

#include "code.hpp"
#include "evidence.hpp"
#include "report/content.hpp"

namespace netbake::generator {

/// Adds the table's facts, the course of training, the responses to the inputs and the fault tolerance to content that
/// has its summary, splits and errors. `compute` is what gave those errors.
void complete_report(report_content& content, const model& named, const row_function& compute, const evidence& known);

/// The error against epoch, or against cost after a search, or else the network's diagram.
std::string main_picture(const model& source, const evidence& known);

}  // namespace netbake::generator
