/// Gives any bytes to the reader of model files. What it reads must also be saved, and come back the same.

#include <string>

#include "fuzzing.hpp"
#include "model_file/json_reader.hpp"
#include "model_file/json_writer.hpp"

using namespace netbake::fuzzing;
using namespace netbake::generator;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const auto read = unless_refused([&] { return parse_json_model(as_text(data, size), "fuzzed.json"); });
    if (!read) return 0;
    check_model(*read);

    const std::string saved = format_json_model(*read);
    require(format_json_model(parse_json_model(saved, "saved.json")) == saved, "a saved model comes back the same");
    return 0;
}
