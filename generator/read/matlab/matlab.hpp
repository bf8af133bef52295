#pragma once

/// MATLAB's shallow networks, which docs/matlab.md describes. `file_name` opens every error message.

#include <cstddef>
#include <string>
#include <string_view>

#include "model/model.hpp"

namespace netbake::generator::matlab {

inline constexpr std::size_t size_limit = std::size_t{512} << 20U;      ///< of a file
inline constexpr std::size_t unpacked_limit = std::size_t{256} << 20U;  ///< of all that a .mat file has to unpack
inline constexpr std::size_t value_limit = 10'000'000;                  ///< weights, and the values of every step
inline constexpr std::size_t layer_limit = 250;                         ///< also of inputs
inline constexpr std::size_t nesting_limit = 32;                        ///< of brackets, and of cells and structs

/// Reads the text that genFunction writes.
model parse_function(std::string_view text, const std::string& file_name);

/// Reads the one network object in a MAT-file.
model parse_saved_network(std::string_view bytes, const std::string& file_name);

}  // namespace netbake::generator::matlab
