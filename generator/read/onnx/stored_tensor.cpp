#include "onnx/stored_tensor.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <utility>

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include "onnx/side_files.hpp"
#include "support/text.hpp"

namespace netbake::generator::importing {
namespace {

namespace fs = std::filesystem;
using ::onnx::AttributeProto;
using ::onnx::TensorProto;

/// The binary16 format of IEEE 754: a sign, 5 bits of exponent and 10 of fraction.
double from_half(std::uint64_t bits) {
    constexpr int fraction_bits = 10;
    constexpr int exponent_bias = 15;
    constexpr int special_exponent = 31;  // infinity and NaN
    const double sign = (bits & 0x8000) != 0 ? -1 : 1;
    const auto exponent = static_cast<int>((bits >> fraction_bits) & 0x1f);
    const double fraction = std::ldexp(static_cast<double>(bits & 0x3ff), -fraction_bits);

    if (exponent == special_exponent) return fraction == 0 ? sign * HUGE_VAL : std::nan("");
    if (exponent == 0) return sign * std::ldexp(fraction, 1 - exponent_bias);  // subnormal
    return sign * std::ldexp(1 + fraction, exponent - exponent_bias);
}

/// The number whose stored form is the low bytes of `bits`. A bfloat16 is the upper half of a float.
double from_bits(std::uint64_t bits, element_type type) {
    switch (type) {
    case element_type::float64: return std::bit_cast<double>(bits);
    case element_type::float32: return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case element_type::bfloat16: return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
    case element_type::float16: return from_half(bits);
    default: break;
    }
    if (!is_signed_integer(type)) return static_cast<double>(bits);
    // Shifting up and back copies the sign into the spare bits.
    const std::size_t spare_bits = 64 - 8 * bytes_of(type);
    return static_cast<double>(static_cast<std::int64_t>(bits << spare_bits) >> spare_bits);
}

/// Raw data is little-endian on every processor.
std::vector<double> from_bytes(std::string_view bytes, element_type type) {
    const std::size_t width = bytes_of(type);
    std::vector<double> numbers(bytes.size() / width);
    for (std::size_t k = 0; k < numbers.size(); ++k) {
        std::uint64_t bits = 0;
        for (std::size_t place = 0; place < width; ++place) {
            const std::uint64_t byte = static_cast<unsigned char>(bytes[k * width + place]);
            bits |= byte << (8 * place);
        }
        numbers[k] = from_bits(bits, type);
    }
    return numbers;
}

std::vector<double> as_doubles(const auto& list) {
    std::vector<double> numbers(static_cast<std::size_t>(list.size()));
    std::transform(list.begin(), list.end(), numbers.begin(), [](auto number) { return static_cast<double>(number); });
    return numbers;
}

/// Where there is no raw data, each wide type has a list of its own, and the narrow ones share that of int32.
std::vector<double> listed_numbers(const TensorProto& stored, element_type type) {
    if (type == element_type::float32) return as_doubles(stored.float_data());
    if (type == element_type::float64) return as_doubles(stored.double_data());
    if (type == element_type::int64) return as_doubles(stored.int64_data());
    if (type == element_type::uint32 || type == element_type::uint64) return as_doubles(stored.uint64_data());
    std::vector<double> numbers;
    for (const std::int32_t bits : stored.int32_data())
        numbers.push_back(from_bits(static_cast<std::uint32_t>(bits), type));
    return numbers;
}

tensor constant_of(constant_data values, element_type type, tensor_shape shape) {
    if (values.size() != shape.count()) {
        throw error(fmt::format("its shape is {}, but it holds {}", shape.describe(), counted(values.size(), "value")));
    }
    return {std::move(shape), type, {}, std::make_shared<const constant_data>(std::move(values))};
}

tensor list_of(constant_data values, element_type type) {
    const std::size_t count = values.size();
    return constant_of(std::move(values), type, {{count}});
}

}  // namespace

tensor decode(const TensorProto& stored, const fs::path& folder) {
    const element_type type = element_type_numbered(stored.data_type());
    tensor_shape shape;
    for (const std::int64_t size : stored.dims()) shape.sizes.push_back(to_size(size));
    const std::size_t bytes = shape.count() * bytes_of(type);
    if (stored.has_segment()) throw error("it is stored in segments, which is not supported");

    constant_data values;
    if (type == element_type::text) {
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
    return constant_of(std::move(values), type, std::move(shape));
}

tensor decode(const AttributeProto& stored, const fs::path& folder) {
    switch (stored.type()) {
    case AttributeProto::TENSOR: return decode(stored.t(), folder);
    case AttributeProto::FLOAT: return constant_of({{stored.f()}}, element_type::float32, {});
    case AttributeProto::INT: return constant_of({{static_cast<double>(stored.i())}}, element_type::int64, {});
    case AttributeProto::STRING: return constant_of({.texts = {stored.s()}}, element_type::text, {});
    case AttributeProto::FLOATS: return list_of({as_doubles(stored.floats())}, element_type::float32);
    case AttributeProto::INTS: return list_of({as_doubles(stored.ints())}, element_type::int64);
    case AttributeProto::STRINGS:
        return list_of({.texts = {stored.strings().begin(), stored.strings().end()}}, element_type::text);
    default: throw error("it is neither numbers nor strings");
    }
}

}  // namespace netbake::generator::importing
