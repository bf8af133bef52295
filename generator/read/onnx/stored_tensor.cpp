#include "onnx/stored_tensor.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <fstream>
#include <set>

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include "onnx/limits.hpp"
#include "onnx/side_files.hpp"
#include "support/read_file.hpp"
#include "support/text.hpp"

namespace netbake::generator::importing {
namespace {

namespace fs = std::filesystem;
using ::onnx::AttributeProto;
using ::onnx::TensorProto;

double from_half(std::uint64_t bits) {
    const auto exponent = static_cast<int>(bits >> 10 & 31);
    const auto fraction = static_cast<double>(bits & 1023);
    const double size = exponent == 31  ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                        : exponent == 0 ? std::ldexp(fraction, -24)
                                        : std::ldexp(fraction + 1024, exponent - 25);
    return (bits & 0x8000) != 0 ? -size : size;
}

double from_bits(std::uint64_t bits, element type) {
    switch (type) {
    case element::float64: return std::bit_cast<double>(bits);
    case element::float32: return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case element::bfloat16: return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
    case element::float16: return from_half(bits);
    default: break;
    }
    if (!is_signed_integer(type)) return static_cast<double>(bits);
    const std::size_t spare = 64 - 8 * bytes_of(type);
    return static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
}

std::vector<double> from_bytes(std::string_view bytes, element type) {
    const std::size_t width = bytes_of(type);
    std::vector<double> numbers(bytes.size() / width);
    for (std::size_t k = 0; k < numbers.size(); ++k) {
        std::uint64_t bits = 0;
        for (std::size_t b = width; b-- > 0;) bits = bits << 8 | static_cast<unsigned char>(bytes[k * width + b]);
        numbers[k] = from_bits(bits, type);
    }
    return numbers;
}

std::vector<double> as_doubles(const auto& list) {
    std::vector<double> numbers(static_cast<std::size_t>(list.size()));
    std::transform(list.begin(), list.end(), numbers.begin(), [](auto number) { return static_cast<double>(number); });
    return numbers;
}

std::vector<double> listed_numbers(const TensorProto& stored, element type) {
    if (type == element::float32) return as_doubles(stored.float_data());
    if (type == element::float64) return as_doubles(stored.double_data());
    if (type == element::int64) return as_doubles(stored.int64_data());
    if (type == element::uint32 || type == element::uint64) return as_doubles(stored.uint64_data());
    std::vector<double> numbers;
    for (const std::int32_t bits : stored.int32_data())
        numbers.push_back(from_bits(static_cast<std::uint32_t>(bits), type));
    return numbers;
}

std::optional<std::string> entry_of(const TensorProto& stored, std::string_view key) {
    for (const auto& entry : stored.external_data()) {
        if (entry.key() == key) return entry.value();
    }
    return std::nullopt;
}

bool stays_inside(const fs::path& relative) {
    return !relative.empty() && relative.is_relative() && *relative.begin() != "..";
}

std::string read_side_file(const TensorProto& stored, std::size_t bytes, const fs::path& folder) {
    const std::string name = entry_of(stored, "location").value_or("");
    const auto fault = [&](std::string_view why, std::string hint) {
        return error(fmt::format("its values are stored in {}, {}", in_quotes(name), why), std::move(hint));
    };
    const auto outside = [&] {
        return fault("which is outside the model's folder", "side files are read only from that folder");
    };
    if (name.find('\0') != name.npos || !stays_inside(fs::path(name).lexically_normal())) throw outside();
    std::error_code failure;
    const fs::path file = fs::canonical(folder / name, failure);
    if (failure)
        throw fault("which is missing", "the exporter writes the two files together; copy both into the same folder");
    if (!stays_inside(file.lexically_relative(fs::canonical(folder)))) throw outside();
    const std::size_t size = fs::file_size(file, failure);
    if (failure) throw fault("which is not a regular file", "");

    const auto offset = to_number<std::size_t>(entry_of(stored, "offset").value_or("0"));
    const auto length = to_number<std::size_t>(entry_of(stored, "length").value_or(std::to_string(bytes)));
    if (!offset || length != bytes) throw fault("at an offset or a length that does not suit its shape", "");
    if (*offset > size || bytes > size - *offset) {
        throw fault(
            fmt::format("which has {}, too few to hold {} from offset {}", counted(size, "byte"), bytes, *offset),
            "copy the file again, or export the model again");
    }
    std::string data(bytes, '\0');
    std::ifstream stream(file, std::ios::binary);
    if (!stream.seekg(static_cast<std::streamoff>(*offset)).read(data.data(), std::ssize(data)))
        throw fault("which cannot be read", "");
    return data;
}

tensor holding(contents values, element type, frame shape) {
    if (values.size() != shape.count()) {
        throw error(fmt::format("its shape is {}, but it holds {}", shape.describe(), counted(values.size(), "value")));
    }
    return {std::move(shape), type, {}, std::make_shared<const contents>(std::move(values))};
}

tensor list_of(contents values, element type) {
    const std::size_t count = values.size();
    return holding(std::move(values), type, {{count}});
}

}  // namespace

tensor decode(const TensorProto& stored, const fs::path& folder) {
    const element type = element_numbered(stored.data_type());
    frame shape;
    for (const std::int64_t size : stored.dims()) shape.sizes.push_back(to_size(size));
    const std::size_t bytes = shape.count() * bytes_of(type);
    if (stored.has_segment()) throw error("it is stored in segments, which is not supported");

    contents values;
    if (type == element::text) {
        values.texts.assign(stored.string_data().begin(), stored.string_data().end());
    } else if (stored.data_location() == TensorProto::EXTERNAL) {
        values.numbers = from_bytes(read_side_file(stored, bytes, folder), type);
    } else if (stored.raw_data().empty()) {
        values.numbers = listed_numbers(stored, type);
    } else if (stored.raw_data().size() == bytes) {
        values.numbers = from_bytes(stored.raw_data(), type);
    } else {
        throw error(fmt::format("its shape {} takes {}, but it holds {}", shape.describe(), counted(bytes, "byte"),
                                stored.raw_data().size()));
    }
    return holding(std::move(values), type, std::move(shape));
}

tensor decode(const AttributeProto& stored, const fs::path& folder) {
    switch (stored.type()) {
    case AttributeProto::TENSOR: return decode(stored.t(), folder);
    case AttributeProto::FLOAT: return holding({{stored.f()}}, element::float32, {});
    case AttributeProto::INT: return holding({{static_cast<double>(stored.i())}}, element::int64, {});
    case AttributeProto::STRING: return holding({.texts = {stored.s()}}, element::text, {});
    case AttributeProto::FLOATS: return list_of({as_doubles(stored.floats())}, element::float32);
    case AttributeProto::INTS: return list_of({as_doubles(stored.ints())}, element::int64);
    case AttributeProto::STRINGS:
        return list_of({.texts = {stored.strings().begin(), stored.strings().end()}}, element::text);
    default: throw error("it is neither numbers nor strings");
    }
}

}  // namespace netbake::generator::importing

std::vector<std::filesystem::path> netbake::generator::onnx_side_files(const std::filesystem::path& file) {
    ::onnx::ModelProto stored;
    if (!stored.ParseFromString(read_file(file, importing::max_file_bytes))) return {};
    std::set<std::filesystem::path> files;
    const auto add = [&](const ::onnx::TensorProto& values) {
        if (const auto name = importing::entry_of(values, "location")) files.insert(file.parent_path() / *name);
    };
    const auto add_attributes = [&](const auto& nodes) {
        for (const auto& each : nodes) {
            for (const auto& attribute : each.attribute()) add(attribute.t());
        }
    };
    for (const auto& values : stored.graph().initializer()) add(values);
    add_attributes(stored.graph().node());
    for (const auto& function : stored.functions()) add_attributes(function.node());
    return {files.begin(), files.end()};
}
