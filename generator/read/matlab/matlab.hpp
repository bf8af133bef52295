#pragma once

/// Reads the shallow networks of MATLAB's neural network toolbox, as docs/matlab.md describes.
///
/// There are two routes to a model, and they end in the same builder:
///
///     .m file:   m_parser -> m_expansion -> m_reader, with m_patterns   -> network_builder
///     .mat file: mat_file -> mat_reader, with mat_processing            -> network_builder
///
/// The graph has a node for each of the toolbox's steps. Joining them into layers is left to the passes.

#include <cstddef>
#include <string>
#include <string_view>

#include "model/model.hpp"

namespace netbake::generator::matlab {

// These limits are far above any network that the toolbox trains. They bound the memory, time and stack that a damaged
// file can take.

/// The most bytes in a file.
inline constexpr std::size_t size_limit = std::size_t{512} << 20U;
/// The most bytes that the compressed variables of a .mat file may unpack to.
inline constexpr std::size_t unpacked_limit = std::size_t{256} << 20U;
/// The most numbers in a network, counting its weights and the values of every step.
inline constexpr std::size_t value_limit = 10'000'000;
/// The most layers in a network, and also the most inputs.
inline constexpr std::size_t layer_limit = 250;
/// The deepest nesting of brackets, or of cells and structs.
inline constexpr std::size_t nesting_limit = 32;

/// Reads the text that genFunction writes. `file_name` opens every error message.
model parse_function(std::string_view text, const std::string& file_name);

/// Reads the one network object in a MAT-file. `file_name` opens every error message.
model parse_saved_network(std::string_view bytes, const std::string& file_name);

}  // namespace netbake::generator::matlab
