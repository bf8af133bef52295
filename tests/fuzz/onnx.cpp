/// Gives the ONNX reader any bytes, which it must refuse, or read as a model that runs. Seed it with .onnx files.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "onnx/reader.hpp"
#include "passes/tidy_import.hpp"
#include "support/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace netbake::generator;
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    try {
        const graph network = tidy_import(parse_onnx_model(bytes, "no folder/m.onnx").translated).network;
        evaluate(network, std::vector(network.input_count(), 0.5));
    } catch (const error&) {
        return 0;
    }
    return 0;
}
