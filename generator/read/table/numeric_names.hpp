#pragma once

/// Notices a header of numbers, such as years or wavelengths. Read as a sample, it would stretch every range.

#include <span>

#include "table/preview.hpp"

namespace netbake::generator::tables {

/// Whether the first of these equally wide rows is so unlike the others that it may be a header.
bool starts_with_numeric_names(std::span<const preview_row> rows);

}  // namespace netbake::generator::tables
