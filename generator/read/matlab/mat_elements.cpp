#include "matlab/mat_elements.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <new>
#include <utility>

#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator::matlab {
namespace {

// The header ends with a 16-bit version, and then the letters "MI" written as one 16-bit number.
constexpr std::size_t version_offset = mat_header_size - 4;
constexpr std::size_t byte_order_offset = mat_header_size - 2;
constexpr std::uint16_t version_5_to_7 = 0x100;
constexpr std::uint16_t version_7_3 = 0x200;  ///< which is an HDF5 file

}  // namespace

template <class Number>
Number element_decoder::number_at(std::string_view bytes, std::size_t index) const {
    if (index >= bytes.size() / sizeof(Number)) refuse_damage("an element ends too early");
    std::array<char, sizeof(Number)> copy{};
    bytes.copy(copy.data(), sizeof(Number), index * sizeof(Number));
    constexpr bool machine_is_big_endian = std::endian::native == std::endian::big;
    if (is_big_endian_ != machine_is_big_endian) std::ranges::reverse(copy);
    return std::bit_cast<Number>(copy);
}

template <class Number>
std::vector<double> element_decoder::decode_as(std::string_view data, std::size_t count) const {
    if (data.size() != count * sizeof(Number)) {
        refuse_damage(
            fmt::format("an array declares {}, but has {}", counted(count, "value"), data.size() / sizeof(Number)));
    }
    std::vector<double> values(count);
    for (std::size_t k = 0; k < count; ++k) values[k] = static_cast<double>(number_at<Number>(data, k));
    return values;
}

element_decoder::element_decoder(std::string_view file, std::string file_name) : file_name_(std::move(file_name)) {
    const std::string_view byte_order = file.size() < mat_header_size ? "" : file.substr(byte_order_offset, 2);
    is_big_endian_ = byte_order == "MI";
    const bool has_header = is_big_endian_ || byte_order == "IM";
    const int version = has_header ? number_at<std::uint16_t>(file.substr(version_offset), 0) : 0;
    if (version == version_5_to_7) return;

    const std::string_view problem = version == version_7_3
                                         ? "is a MAT-file of version 7.3, which netbake does not read"
                                         : "is not a MAT-file of version 5 to 7";
    throw error(fmt::format("{}: {}", file_name_, problem),
                fmt::format("in MATLAB, load it and run {}, with your network's name for net", save_command));
}

std::uint32_t element_decoder::word_at(std::string_view bytes, std::size_t index) const {
    return number_at<std::uint32_t>(bytes, index);
}

element element_decoder::take_element(std::string_view& bytes) const {
    const std::uint32_t first_word = word_at(bytes, 0);
    const std::uint32_t second_word = word_at(bytes, 1);
    const auto type = static_cast<element_type>(first_word & 0xFFFFU);

    // A small element has its size beside its type in the tag's first word, and its data in place of the second.
    const std::size_t small_size = first_word >> 16U;
    const bool is_small = small_size != 0;
    const std::size_t size = is_small ? small_size : second_word;
    const std::string_view room = is_small ? bytes.substr(tag_size / 2, tag_size / 2) : bytes.substr(tag_size);
    if (size > room.size()) refuse_damage(fmt::format("an element declares {} bytes, but has {}", size, room.size()));

    // Data is padded to a multiple of the tag's size, unless it is compressed.
    const std::size_t padding = type == element_type::compressed ? 0 : (tag_size - size % tag_size) % tag_size;
    const std::size_t whole_size = is_small ? tag_size : tag_size + size + padding;
    bytes.remove_prefix(std::min(whole_size, bytes.size()));
    return {type, room.substr(0, size)};
}

std::string_view element_decoder::take_array(std::string_view& bytes) const {
    const element taken = take_element(bytes);
    if (taken.type != element_type::array) refuse_damage("an array is missing");
    return taken.data;
}

std::vector<double> element_decoder::decode_values(const element& stored, std::size_t count) const {
    switch (stored.type) {
    case element_type::int8: return decode_as<std::int8_t>(stored.data, count);
    case element_type::utf8:
    case element_type::uint8: return decode_as<std::uint8_t>(stored.data, count);
    case element_type::int16: return decode_as<std::int16_t>(stored.data, count);
    case element_type::utf16:
    case element_type::uint16: return decode_as<std::uint16_t>(stored.data, count);
    case element_type::int32: return decode_as<std::int32_t>(stored.data, count);
    case element_type::utf32:
    case element_type::uint32: return decode_as<std::uint32_t>(stored.data, count);
    case element_type::int64: return decode_as<std::int64_t>(stored.data, count);
    case element_type::uint64: return decode_as<std::uint64_t>(stored.data, count);
    case element_type::float32: return decode_as<float>(stored.data, count);
    case element_type::float64: return decode_as<double>(stored.data, count);
    default: refuse_damage("an array's values are of no known type");
    }
}

element_decoder::unpacked_bytes element_decoder::unpack(std::string_view packed, std::size_t most_bytes) const {
    z_stream stream{};
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());
    if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> stream_closer(&stream, inflateEnd);

    constexpr std::size_t block_size = std::size_t{1} << 16U;
    unpacked_bytes result;
    while (result.bytes.size() < most_bytes && !result.is_whole) {
        const std::size_t filled = result.bytes.size();
        const std::size_t room = std::min(most_bytes - filled, block_size);
        result.bytes.resize(filled + room);
        stream.next_out = reinterpret_cast<Bytef*>(result.bytes.data() + filled);
        stream.avail_out = static_cast<uInt>(room);

        const int status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END) refuse_damage("a variable cannot be unpacked");
        result.is_whole = status == Z_STREAM_END;
        result.bytes.resize(filled + room - stream.avail_out);
    }
    return result;
}

void element_decoder::refuse_damage(std::string_view cause) const {
    throw error(fmt::format("{}: is damaged or cut off: {}", file_name_, cause), "save or copy it again");
}

}  // namespace netbake::generator::matlab
