/// Gives both MATLAB readers any bytes, which they must read or refuse. Seed it with .m files and `-v6` .mat files.

#include <cstdint>
#include <cstdlib>

#include "matlab/matlab.hpp"
#include "support/error.hpp"

/// Only `simplify` calls this, and no reader calls that. The real one would bring the whole engine into the build.
std::vector<double> netbake::generator::evaluate_node(const graph&, node_id, std::span<const double>, precision) {
    std::abort();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace netbake::generator;
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    try {
        (bytes.starts_with("MATLAB") ? matlab::parse_saved_network : matlab::parse_function)(bytes, "fuzzed");
    } catch (const error&) {
        return 0;
    }
    return 0;
}
