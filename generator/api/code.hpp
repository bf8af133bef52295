#pragma once

/// What the API asks of the compiler beside headers: running a model as its code would, and that code's size.

#include <string>
#include <vector>

#include <netbake/generator/summary.hpp>

#include "compile.hpp"
#include "formats.hpp"
#include "predictions.hpp"

namespace netbake::generator {

compile_options compile_options_for(language written_in, const save_options& options);

/// The model itself, in double. It must outlive the result.
row_function as_function(const model& source);

row_function as_function(program code);

/// The program of the C++ header that these options give.
row_function as_its_header(const model& source, const save_options& options);

/// "the int8 code", where the options ask for code that is less exact than the model. Otherwise it is empty.
std::string name_of_approximation(const save_options& options);

/// The size of each form that the model can take, or only of those in the number type that the options ask for.
std::vector<code_size> sizes_of_code(const model& source, const save_options& options);

}  // namespace netbake::generator
