#pragma once

/// The bytes of a MAT-file of version 5 to 7, which MathWorks calls level 5 in its manual "MAT-File Format".
///
/// After a header, such a file is a series of elements. Each is a tag, which gives a type and a size, and then its
/// data. An array is an element whose data is further elements. Every call here throws if the bytes end too early.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace netbake::generator::matlab {

inline constexpr std::size_t mat_header_size = 128;
inline constexpr std::size_t tag_size = 8;

/// The manual's codes for the type of an element, which it calls miINT8 and so on.
enum class element_type : std::uint16_t {
    int8 = 1,
    uint8 = 2,
    int16 = 3,
    uint16 = 4,
    int32 = 5,
    uint32 = 6,
    float32 = 7,
    float64 = 9,
    int64 = 12,
    uint64 = 13,
    array = 14,
    compressed = 15,  ///< one element, packed by zlib
    utf8 = 16,
    utf16 = 17,
    utf32 = 18,
};

struct element {
    element_type type;
    std::string_view data;
};

/// Decodes the bytes of one file, in that file's byte order.
class element_decoder {
public:
    /// Reads the header, and refuses any other kind or version of file.
    element_decoder(std::string_view file, std::string file_name);

    const std::string& file_name() const { return file_name_; }

    /// The 32-bit word of this index.
    std::uint32_t word_at(std::string_view bytes, std::size_t index) const;

    /// Removes one element from the front of the bytes.
    element take_element(std::string_view& bytes) const;

    /// Likewise, for an element that must be an array. Gives its data.
    std::string_view take_array(std::string_view& bytes) const;

    /// The values of an element that must hold `count` numbers or characters, whatever type they are stored as.
    std::vector<double> decode_values(const element& stored, std::size_t count) const;

    /// Unpacks the data of a compressed element, or only its start if it would grow past `most_bytes`.
    /// Memory grows with the data that is there, and not with what is asked for.
    struct unpacked_bytes {
        std::string bytes;
        bool is_whole = false;  ///< whether the end was reached, where zlib tests its checksum
    };
    unpacked_bytes unpack(std::string_view packed, std::size_t most_bytes) const;

    [[noreturn]] void refuse_damage(std::string_view cause) const;

private:
    template <class Number>
    Number number_at(std::string_view bytes, std::size_t index) const;

    template <class Number>
    std::vector<double> decode_as(std::string_view data, std::size_t count) const;

    std::string file_name_;
    bool is_big_endian_ = false;
};

/// What to type in MATLAB to get a file that netbake reads.
inline constexpr std::string_view save_command = "save('net.mat', 'net', '-v7')";

}  // namespace netbake::generator::matlab
