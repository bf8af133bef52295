#pragma once

/// Prints a compiled model as one header of C++ or C. The same arguments always give the same bytes.

#include <cstdint>
#include <string>
#include <string_view>

#include "compile.hpp"

namespace netbake::generator {

/// What a header says about itself.
struct header_identity {
    std::string name;               ///< from `model_identifier`
    std::string source_name{};      ///< of the file that the model came from; empty if there was none
    std::uint32_t source_hash = 0;  ///< the CRC-32 of that file's bytes
};

/// Makes any text a C and C++ identifier that clashes with no keyword and nothing in the standard libraries.
std::string model_identifier(std::string_view wanted);

/// The model gives the names, the ranges and the record of its training.
std::string write_header(const model& source, const compiled_model& compiled, const header_identity& identity);

/// A C++20 header that declares the model as a typed network of the library, which can go on learning.
std::string write_trainable_header(const model& source, precision number_type, const header_identity& identity);

}  // namespace netbake::generator
