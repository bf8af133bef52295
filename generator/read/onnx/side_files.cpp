#include "onnx/side_files.hpp"

#include <fstream>
#include <optional>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include "onnx/limits.hpp"
#include "support/error.hpp"
#include "support/read_file.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

namespace fs = std::filesystem;
using ::onnx::TensorProto;

/// One of "location", "offset" and "length".
std::optional<std::string> external_entry(const TensorProto& stored, std::string_view key) {
    for (const auto& entry : stored.external_data()) {
        if (entry.key() == key) return entry.value();
    }
    return std::nullopt;
}

error side_file_error(const std::string& name, std::string_view why, std::string hint = {}) {
    return error(fmt::format("its values are stored in {}, {}", in_quotes(name), why), std::move(hint));
}

void check_stays_inside(const fs::path& relative, const std::string& name) {
    const bool is_inside = !relative.empty() && relative.is_relative() && *relative.begin() != "..";
    // The system would read a name only up to a null character, and so open another file than was checked.
    if (!is_inside || name.find('\0') != std::string::npos)
        throw side_file_error(name, "which is outside the model's folder", "side files are read only from that folder");
}

/// The name is checked before the disk is asked, so that no message tells what exists outside the folder.
fs::path find_side_file(const std::string& name, const fs::path& folder) {
    check_stays_inside(fs::path(name).lexically_normal(), name);
    std::error_code failure;
    fs::path file = fs::canonical(folder / name, failure);
    if (failure) {
        throw side_file_error(name, "which is missing",
                              "the exporter writes the two files together; copy both into the same folder");
    }
    check_stays_inside(file.lexically_relative(fs::canonical(folder)), name);
    return file;
}

}  // namespace

std::string importing::read_side_file(const TensorProto& stored, std::size_t size, const fs::path& folder) {
    const std::string name = external_entry(stored, "location").value_or("");
    const fs::path file = find_side_file(name, folder);
    std::error_code failure;
    const std::size_t file_size = fs::file_size(file, failure);
    if (failure) throw side_file_error(name, "which is not a regular file");

    const auto offset = to_number<std::size_t>(external_entry(stored, "offset").value_or("0"));
    const auto length = to_number<std::size_t>(external_entry(stored, "length").value_or(std::to_string(size)));
    if (!offset || length != size) throw side_file_error(name, "at an offset or a length that does not suit its shape");
    if (*offset > file_size || size > file_size - *offset) {
        const std::string why =
            fmt::format("which has {}, too few to hold {} from offset {}", counted(file_size, "byte"), size, *offset);
        throw side_file_error(name, why, "copy the file again, or export the model again");
    }

    std::string bytes(size, '\0');
    std::ifstream stream(file, std::ios::binary);
    stream.seekg(static_cast<std::streamoff>(*offset));
    stream.read(bytes.data(), std::ssize(bytes));
    if (!stream) throw side_file_error(name, "which cannot be read");
    return bytes;
}

std::vector<fs::path> onnx_side_files(const fs::path& file) {
    ::onnx::ModelProto stored;
    if (!stored.ParseFromString(read_file(file, importing::max_file_bytes))) return {};

    std::set<fs::path> files;
    const auto add_tensor = [&](const TensorProto& values) {
        if (const auto name = external_entry(values, "location")) files.insert(file.parent_path() / *name);
    };
    const auto add_attributes = [&](const auto& nodes) {
        for (const auto& each : nodes) {
            for (const auto& attribute : each.attribute()) add_tensor(attribute.t());
        }
    };
    for (const auto& values : stored.graph().initializer()) add_tensor(values);
    add_attributes(stored.graph().node());
    for (const auto& function : stored.functions()) add_attributes(function.node());
    return {files.begin(), files.end()};
}

}  // namespace netbake::generator
