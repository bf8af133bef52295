#include "matlab/mat_file.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>

#include "matlab/matlab.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator::matlab {
namespace {

// The format's codes for the type of an element, and for the class of an array.
enum : std::uint32_t {
    mi_int8 = 1,
    mi_uint8,
    mi_int16,
    mi_uint16,
    mi_int32,
    mi_uint32,
    mi_single,
    mi_double = 9,
    mi_int64 = 12,
    mi_uint64,
    mi_matrix,
    mi_compressed,
    mi_utf8,
    mi_utf16,
    mi_utf32
};
enum : std::uint32_t { mx_cell = 1, mx_struct, mx_object, mx_char, mx_double = 6, mx_uint64 = 15, mx_opaque = 17 };

constexpr std::size_t header_size = 128, tag_size = 8, longest_name = 63;
constexpr std::uint32_t class_bits = 0xFF, complex_bit = 0x800;

[[noreturn]] void refuse_damage(const mat_source& source, std::string_view cause) {
    throw error(fmt::format("{}: is damaged or cut off: {}", source.file_name, cause), "save or copy it again");
}

template <class Number>
Number number_at(const mat_source& source, std::string_view bytes, std::size_t index) {
    std::array<char, sizeof(Number)> copy{};
    if (bytes.size() / copy.size() <= index) refuse_damage(source, "an element ends too early");
    bytes.copy(copy.data(), copy.size(), index * copy.size());
    if (source.is_big_endian != (std::endian::native == std::endian::big)) std::ranges::reverse(copy);
    return std::bit_cast<Number>(copy);
}

struct element {
    std::uint32_t type;
    std::string_view data;
};

/// Takes one element off the front. Up to four bytes of data may share the tag, and all but compressed data is padded.
element take_element(const mat_source& source, std::string_view& bytes) {
    const auto first = number_at<std::uint32_t>(source, bytes, 0), second = number_at<std::uint32_t>(source, bytes, 1);
    const bool is_small = first >> 16U != 0;
    const std::size_t size = is_small ? first >> 16U : second, room = is_small ? 4 : bytes.size() - tag_size;
    if (size > room) refuse_damage(source, fmt::format("an element declares {} bytes, but has {}", size, room));
    const element taken{first & 0xFFFFU, bytes.substr(is_small ? 4 : tag_size, size)};
    const std::size_t padded = is_small ? 0 : taken.type == mi_compressed ? size : (size + 7) / 8 * 8;
    bytes.remove_prefix(std::min(bytes.size(), tag_size + padded));
    return taken;
}

std::string_view take_array(const mat_source& source, std::string_view& bytes) {
    const element taken = take_element(source, bytes);
    if (taken.type != mi_matrix) refuse_damage(source, "an array is missing");
    return taken.data;
}

/// An array begins with the tag of its flags, and then its flags.
bool is_container(const mat_source& source, std::string_view array) {
    const std::uint32_t kind = array.empty() ? 0 : number_at<std::uint32_t>(source, array, 2) & class_bits;
    return kind == mx_cell || kind == mx_struct || kind == mx_object || kind == mx_opaque;
}

class unpacker {
public:
    unpacker(const mat_source& source, std::string_view packed) : source_(source) {
        stream_.next_in = reinterpret_cast<const Bytef*>(packed.data());
        stream_.avail_in = static_cast<uInt>(packed.size());
        if (inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
    }
    ~unpacker() { inflateEnd(&stream_); }
    unpacker(const unpacker&) = delete;
    unpacker& operator=(const unpacker&) = delete;

    /// Stops early at the end of the data. Memory grows with the data that is there, not with what is asked for.
    void fill(std::string& bytes, std::size_t size) {
        while (bytes.size() < size && !has_ended_) {
            const std::size_t before = bytes.size(), step = std::min(size - before, std::size_t{1} << 16U);
            bytes.resize(before + step);
            stream_.next_out = reinterpret_cast<Bytef*>(bytes.data() + before);
            stream_.avail_out = static_cast<uInt>(step);
            const int status = inflate(&stream_, Z_NO_FLUSH);
            if (status != Z_OK && status != Z_STREAM_END) refuse_damage(source_, "a variable cannot be unpacked");
            has_ended_ = status == Z_STREAM_END;
            bytes.resize(bytes.size() - stream_.avail_out);
        }
    }

    bool has_ended() const { return has_ended_; }

private:
    const mat_source& source_;
    z_stream stream_{};
    bool has_ended_ = false;
};

/// The element of a compressed container, and null for any other variable.
std::shared_ptr<const std::string> unpack_container(const mat_source& source, std::string_view packed,
                                                    std::size_t& allowance) {
    unpacker stream(source, packed);
    std::string bytes;
    stream.fill(bytes, 3 * tag_size);
    const std::size_t size = number_at<std::uint32_t>(source, bytes, 1);
    if (!is_container(source, std::string_view(bytes).substr(tag_size))) return nullptr;
    if (size > allowance) {
        throw error(
            fmt::format("{}: unpacks to more than the limit of {}", source.file_name, byte_size(unpacked_limit)),
            "save the network alone: save('net.mat', 'net', '-v7')");
    }
    allowance -= size;
    stream.fill(bytes, size + 2 * tag_size);  // past any padding to the end, where zlib tests its checksum
    if (!stream.has_ended()) refuse_damage(source, "a variable is longer than it declares");
    return std::make_shared<const std::string>(std::move(bytes));
}

mat_source read_header(std::string_view file, const std::string& file_name) {
    const std::string_view order = file.size() < header_size ? "" : file.substr(header_size - 2, 2);
    const mat_source source{file_name, order == "MI"};
    const int version =
        order == "MI" || order == "IM" ? number_at<std::uint16_t>(source, file, header_size / 2 - 2) : 0;
    if (version == 0x100) return source;
    throw error(file_name + (version == 0x200 ? ": is a MAT-file of version 7.3, which netbake does not read"
                                              : ": is not a MAT-file of version 5 to 7"),
                "in MATLAB, load it and run save('net.mat', 'net', '-v7'), with your network's name for net");
}

template <class Number>
std::vector<double> decoded(const mat_source& source, std::string_view data, std::size_t count) {
    if (data.size() != count * sizeof(Number))
        refuse_damage(source, fmt::format("an array declares {}, but has {}", counted(count, "value"),
                                          data.size() / sizeof(Number)));
    std::vector<double> values(count);
    for (std::size_t k = 0; k < count; ++k) values[k] = static_cast<double>(number_at<Number>(source, data, k));
    return values;
}

}  // namespace

mat_array::mat_array(std::shared_ptr<const mat_source> source, std::shared_ptr<const std::string> unpacked,
                     std::string_view bytes, std::string path)
    : source_(std::move(source)), unpacked_(std::move(unpacked)), path_(std::move(path)), class_(mx_double) {
    if (bytes.empty()) return;
    const auto next = [&] { return take_element(*source_, bytes).data; };
    const auto flags = number_at<std::uint32_t>(*source_, next(), 0);
    class_ = flags & class_bits, is_complex_ = (flags & complex_bit) != 0;
    if (class_ != mx_opaque) {
        const std::string_view sizes = next();
        count_ = rows_ = number_at<std::uint32_t>(*source_, sizes, 0);
        for (std::size_t k = 1; k < sizes.size() / 4; ++k)  // held past the limit, so that it cannot wrap
            count_ = std::min(count_, value_limit + 1) * number_at<std::uint32_t>(*source_, sizes, k);
    }
    const std::string_view name = next();
    if (path_.empty()) path_ = printable(name.substr(0, longest_name));
    if (class_ == mx_opaque) next();  // the name of the object system
    if (class_ == mx_opaque || class_ == mx_object) class_name_ = next();
    if (has_fields()) {
        name_length_ = std::max<std::size_t>(1, number_at<std::uint32_t>(*source_, next(), 0));
        field_names_ = next();
    }
    contents_ = bytes;
}

std::string mat_array::place() const { return source_->file_name + ": " + path_; }

void mat_array::fail(std::string_view problem, std::string hint) const {
    throw error(fmt::format("{} {}", place(), problem), std::move(hint));
}

bool mat_array::has_fields() const { return class_ == mx_struct || class_ == mx_object; }

std::string_view mat_array::field_name(std::size_t index) const {
    const std::string_view padded = field_names_.substr(index * name_length_, std::min(name_length_, longest_name));
    return padded.substr(0, padded.find('\0'));
}

mat_array mat_array::child(std::string_view bytes, std::size_t index) const {
    if (class_ == mx_cell) return {source_, unpacked_, bytes, fmt::format("{}{{{}}}", path_, index + 1)};
    if (field_count() == 0) refuse_damage(*source_, "a struct has values but no fields");
    const std::string item = count_ > 1 ? fmt::format("({})", index / field_count() + 1) : "";
    return {source_, unpacked_, bytes, path_ + item + '.' + printable(field_name(index % field_count()))};
}

/// MATLAB stores an array in the smallest type that holds its values, whatever its class.
std::vector<double> mat_array::stored_values() const {
    if (count_ == 0) return {};
    if (count_ > value_limit) fail(fmt::format("declares more than the limit of {} numbers", value_limit));
    std::string_view bytes = contents_;
    const auto [type, data] = take_element(*source_, bytes);
    switch (type) {
    case mi_int8: return decoded<std::int8_t>(*source_, data, count_);
    case mi_utf8:
    case mi_uint8: return decoded<std::uint8_t>(*source_, data, count_);
    case mi_int16: return decoded<std::int16_t>(*source_, data, count_);
    case mi_utf16:
    case mi_uint16: return decoded<std::uint16_t>(*source_, data, count_);
    case mi_int32: return decoded<std::int32_t>(*source_, data, count_);
    case mi_utf32:
    case mi_uint32: return decoded<std::uint32_t>(*source_, data, count_);
    case mi_int64: return decoded<std::int64_t>(*source_, data, count_);
    case mi_uint64: return decoded<std::uint64_t>(*source_, data, count_);
    case mi_single: return decoded<float>(*source_, data, count_);
    case mi_double: return decoded<double>(*source_, data, count_);
    default: refuse_damage(*source_, "an array's values are of no known type");
    }
}

matrix mat_array::numbers() const {
    if (class_ < mx_double || class_ > mx_uint64 || is_complex_) fail("is not a full matrix of real numbers");
    const std::vector<double> stored = stored_values();
    if (stored.empty()) return {};
    matrix made{rows_, count_ / rows_, stored};
    for (std::size_t k = 0; k < count_; ++k) made.values[k % rows_ * made.columns + k / rows_] = stored[k];
    return made;
}

std::string mat_array::text() const {
    if (class_ != mx_char) fail("is not text");
    std::string letters;
    for (const double code : stored_values()) letters += code >= 0 && code < 128 ? static_cast<char>(code) : '?';
    return letters;
}

std::vector<mat_array> mat_array::items(std::size_t expected) const {
    if (count_ != expected || (class_ != mx_cell && expected > 0))
        fail("is not a cell of " + counted(expected, "item"));
    std::vector<mat_array> all;
    for (std::string_view bytes = contents_; all.size() < expected;)
        all.push_back(child(take_array(*source_, bytes), all.size()));
    return all;
}

std::optional<mat_array> mat_array::find(std::string_view name) const {
    if (!has_fields() || count_ != 1) fail("is not one struct");
    std::string_view bytes = contents_;
    for (std::size_t index = 0; index < field_count(); ++index) {
        const std::string_view value = take_array(*source_, bytes);
        if (field_name(index) == name) return child(value, index);
    }
    return std::nullopt;
}

mat_array mat_array::field(std::string_view name) const {
    std::optional<mat_array> found = find(name);
    if (!found) fail(fmt::format("has no field {}", name));
    return *std::move(found);
}

void mat_array::for_each_container(const std::function<void(const mat_array&)>& visit) const {
    if (class_ != mx_cell && !has_fields()) return;
    std::string_view bytes = contents_;
    for (std::size_t index = 0; !bytes.empty(); ++index) {
        const std::string_view value = take_array(*source_, bytes);
        if (is_container(*source_, value)) visit(child(value, index));
    }
}

void for_each_container(std::string_view file, const std::string& file_name,
                        const std::function<void(const mat_array&)>& visit) {
    const auto source = std::make_shared<const mat_source>(read_header(file, file_name));
    std::size_t allowance = unpacked_limit;
    for (file.remove_prefix(header_size); !file.empty();) {
        element variable = take_element(*source, file);
        std::shared_ptr<const std::string> unpacked;
        if (variable.type == mi_compressed) {
            unpacked = unpack_container(*source, variable.data, allowance);
            if (!unpacked) continue;
            std::string_view bytes = *unpacked;
            variable = take_element(*source, bytes);
        }
        if (variable.type != mi_matrix) refuse_damage(*source, "a variable is not an array");
        if (is_container(*source, variable.data)) visit({source, unpacked, variable.data, {}});
    }
}

}  // namespace netbake::generator::matlab
