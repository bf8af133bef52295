/// Gives any bytes to the ONNX reader, and to the passes that follow it.

#include "fuzzing.hpp"
#include "onnx/reader.hpp"
#include "passes/tidy_import.hpp"

using namespace netbake::fuzzing;
using namespace netbake::generator;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // The folder does not exist, so no side file is ever found, whatever the input names.
    const auto read = unless_refused(
        [&] { return tidy_import(parse_onnx_model(as_text(data, size), "no folder/m.onnx").translated); });
    if (read) check_model(*read);
    return 0;
}
