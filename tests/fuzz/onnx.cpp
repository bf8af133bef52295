/// Gives the ONNX reader any bytes, which it must refuse, or read as a model that runs. Seed it with .onnx files.

#include <cstdint>

#include "onnx/reader.hpp"
#include "support/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace netbake::generator;
    try {
        const graph network =
            parse_onnx_model({reinterpret_cast<const char*>(data), size}, "no folder/m.onnx").translated.network;
        evaluate(network, std::vector(network.input_count(), 0.5));
    } catch (const error&) {
        return 0;
    }
    return 0;
}
