#pragma once

#include <span>

#include "table/sample.hpp"

namespace netbake::generator::tables {

/// Whether the first of these equally wide rows may be names, such as years or wavelengths, that pass for data.
bool starts_with_numeric_names(std::span<const sample_row> rows);

}  // namespace netbake::generator::tables
