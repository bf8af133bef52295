#include "formats.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include <fmt/format.h>

#include "emit/emit.hpp"
#include "matlab/matlab.hpp"
#include "model_file/json_reader.hpp"
#include "model_file/json_writer.hpp"
#include "onnx/reader.hpp"
#include "onnx/side_files.hpp"
#include "onnx_file/writer.hpp"
#include "passes/choose_outputs.hpp"
#include "passes/tidy_import.hpp"
#include "support/error.hpp"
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

emitted_source render_json(const model& source, const fs::path&, const save_options& options) {
    model saved = source;
    saved.default_precision = options.number_type.value_or(source.default_precision);
    return {format_json_model(saved), {}};
}

emit_options emit_options_for(const fs::path& file, const save_options& options) {
    return {model_identifier(options.name.empty() ? file.stem().string() : options.name), options.number_type,
            options.typical_inputs, options.tolerance, options.integers};
}

emitted_source render_cpp(const model& source, const fs::path& file, const save_options& options) {
    const emit_options how = emit_options_for(file, options);
    emitted_source header = options.trainable ? emit_trainable(source, how) : emit_cpp(source, how);
    header.notes.insert(header.notes.begin(), fmt::format("call {}::predict", how.name));
    return header;
}

emitted_source render_c(const model& source, const fs::path& file, const save_options& options) {
    const emit_options how = emit_options_for(file, options);
    emitted_source header = emit_c(source, how);
    header.notes.insert(header.notes.begin(), fmt::format("call {}_predict", how.name));
    return header;
}

emitted_source render_onnx(const model& source, const fs::path&, const save_options& options) {
    return {format_onnx_model(source, options.number_type.value_or(source.default_precision)), {}};
}

emitted_source render_page(const model& source, const fs::path&, const save_options& options) {
    return {report_page(source, options.name, options.number_type.value_or(source.default_precision), options.evidence),
            {}};
}

emitted_source render_picture(const model& source, const fs::path&, const save_options& options) {
    return {report_picture(source, options.evidence), {}};
}

/// A format that can only be read, or only be written, leaves the other function null.
struct file_format {
    std::string_view extension;
    model (*load)(const fs::path&, std::span<const std::string> outputs);
    emitted_source (*render)(const model&, const fs::path&, const save_options&);
};

constexpr std::array formats{
    file_format{".json", load_json, render_json}, file_format{".hpp", nullptr, render_cpp},
    file_format{".onnx", load_onnx, render_onnx}, file_format{".html", nullptr, render_page},
    file_format{".svg", nullptr, render_picture}, file_format{".m", load_matlab_function, nullptr},
    file_format{".h", nullptr, render_c},         file_format{".mat", load_matlab_network, nullptr},
};

template <class Function>
Function function_for(const fs::path& file, Function file_format::* ability, std::string_view role) {
    const std::string extension = ascii_lowercase(file.extension().string());
    std::vector<std::string_view> extensions;
    for (const file_format& format : formats) {
        if (format.*ability == nullptr) continue;
        if (format.extension == extension) return format.*ability;
        extensions.push_back(format.extension);
    }
    throw error(fmt::format("{}: the name of {} must end in {}", file.string(), role, one_of(extensions)),
                "the extension picks the format");
}

auto renderer_for(const fs::path& file) { return function_for(file, &file_format::render, "an output"); }

}  // namespace

model load_model(const fs::path& file, std::span<const std::string> outputs) {
    const auto load = function_for(file, &file_format::load, "a model file");
    return load(file, outputs);
}

std::vector<fs::path> files_of_model(const fs::path& file) {
    std::vector<fs::path> files;
    const bool is_onnx = function_for(file, &file_format::load, "a model file") == load_onnx;
    if (is_onnx && fs::is_regular_file(file)) files = onnx_side_files(file);
    files.push_back(file);
    return files;
}

void check_outputs(std::span<const fs::path> outputs, std::span<const fs::path> inputs, const save_options& options) {
    bool has_cpp = false, has_c = false;
    for (const fs::path& output : outputs) {
        has_cpp |= renderer_for(output) == render_cpp;
        has_c |= renderer_for(output) == render_c;
    }
    if (options.trainable && (has_c || !has_cpp)) throw error("--trainable needs C++", "name the header .hpp");
    if (options.trainable && (options.integers || options.tolerance))
        throw error("--trainable keeps the model exact, so it takes neither an integer --precision nor --tolerance");
    if (options.integers && !has_c && !has_cpp)
        throw error("an integer --precision is for headers, and no output is one", "add -o with a .h or .hpp file");
    if (options.tolerance && !has_c && !has_cpp)
        throw error("--tolerance is for headers, and no output is one", "add -o with a .h or .hpp file");
    check_output_paths(outputs, inputs);
}

bool is_model_file(const fs::path& output) { return renderer_for(output) == render_json; }

bool draws_history(std::span<const fs::path> outputs) {
    return std::ranges::any_of(outputs, [](const fs::path& output) {
        return renderer_for(output) == render_page || renderer_for(output) == render_picture;
    });
}

rendered_files render(const model& source, std::span<const fs::path> outputs, const save_options& options) {
    rendered_files rendered;
    for (const fs::path& output : outputs) {
        const auto renderer = renderer_for(output);
        const auto about_output = [&](std::string_view text) { return fmt::format("{}: {}", output.string(), text); };
        try {
            emitted_source result = renderer(source, output, options);
            rendered.files.push_back({output, std::move(result.text)});
            for (const std::string& note : result.notes) rendered.notes.push_back(about_output(note));
        } catch (const error& failure) {
            throw error(about_output(failure.what()), failure.hint());
        }
    }
    return rendered;
}

void save(const model& source, const fs::path& output, const save_options& options) {
    write_files(render(source, {&output, 1}, options).files);
}

}  // namespace netbake::generator
