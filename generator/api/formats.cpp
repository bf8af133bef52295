#include "formats.hpp"

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "matlab/matlab.hpp"
#include "model_file/json_reader.hpp"
#include "onnx/reader.hpp"
#include "onnx/side_files.hpp"
#include "passes/choose_outputs.hpp"
#include "passes/tidy_import.hpp"
#include "render.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/output_files.hpp"
#include "support/read_file.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

namespace fs = std::filesystem;

model load_onnx(const fs::path& file, std::span<const std::string> outputs) {
    // The reader is told the outputs, since a file may be readable only without its other branches.
    onnx_translation read = read_onnx_model(file, outputs);
    return tidy_import(std::move(read.translated), read.wanted_columns);
}

model load_json(const fs::path& file, std::span<const std::string> outputs) {
    return with_outputs(parse_json_model(read_file(file, model_file_size_limit), file.string()), outputs);
}

model load_matlab_function(const fs::path& file, std::span<const std::string> outputs) {
    return tidy_import(matlab::parse_function(read_file(file, matlab::size_limit), file.string()), outputs);
}

model load_matlab_network(const fs::path& file, std::span<const std::string> outputs) {
    return tidy_import(matlab::parse_saved_network(read_file(file, matlab::size_limit), file.string()), outputs);
}

using model_loader = model (*)(const fs::path&, std::span<const std::string> outputs);

constexpr auto loaders = std::to_array<named<model_loader>>({
    {".json", load_json},
    {".onnx", load_onnx},
    {".m", load_matlab_function},
    {".mat", load_matlab_network},
});

constexpr auto output_formats = std::to_array<named<output_format>>({
    {".json", output_format::model_file},
    {".hpp", output_format::cpp_header},
    {".h", output_format::c_header},
    {".onnx", output_format::onnx},
    {".html", output_format::report},
    {".svg", output_format::picture},
});

template <class Value, std::size_t Count>
Value by_extension(const std::array<named<Value>, Count>& choices, const fs::path& file, std::string_view role) {
    const std::string extension = ascii_lowercase(file.extension().string());
    std::vector<std::string_view> extensions;
    for (const named<Value>& choice : choices) {
        if (choice.name == extension) return choice.value;
        extensions.push_back(choice.name);
    }
    throw error(fmt::format("{}: the name of {} must end in {}", file.string(), role, one_of(extensions)),
                "the extension picks the format");
}

model_loader loader_for(const fs::path& file) { return by_extension(loaders, file, "a model file"); }

}  // namespace

model load_model(const fs::path& file, std::span<const std::string> outputs) { return loader_for(file)(file, outputs); }

bool is_netbake_model_file(const fs::path& file) { return ascii_lowercase(file.extension().string()) == ".json"; }

std::vector<fs::path> files_of_model(const fs::path& file) {
    std::vector<fs::path> files;
    if (loader_for(file) == load_onnx && fs::is_regular_file(file)) files = onnx_side_files(file);
    files.push_back(file);
    return files;
}

output_format format_of_output(const fs::path& file) { return by_extension(output_formats, file, "an output"); }

void save(const model& source, const fs::path& output, const save_options& options) {
    write_files(render(source, {&output, 1}, options).files);
}

}  // namespace netbake::generator
