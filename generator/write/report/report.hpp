#pragma once

/// Whole files: a model's report, and an error surface. A page holds its pictures, runs no script and makes no
/// request. The same arguments give the same bytes.

#include <string>

#include <netbake/generator/measures.hpp>

#include "model/model.hpp"
#include "report/content.hpp"

namespace netbake::generator {

/// The model gives only the diagram of its weights.
std::string report_page(const model& source, const report_content& content);

std::string surface_page(const error_surface& surface);

}  // namespace netbake::generator
