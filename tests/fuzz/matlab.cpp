/// Gives any bytes to both MATLAB readers. A .mat sample is of most use uncompressed, as `save -v6` writes it, since
/// almost any change to compressed data fails its checksum.

#include "matlab/matlab.hpp"

#include "fuzzing.hpp"
#include "passes/tidy_import.hpp"

using namespace netbake::fuzzing;
using namespace netbake::generator;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    for (const auto parse : {matlab::parse_function, matlab::parse_saved_network}) {
        const auto read = unless_refused([&] { return tidy_import(parse(as_text(data, size), "fuzzed")); });
        if (read) check_model(*read);
    }
    return 0;
}
