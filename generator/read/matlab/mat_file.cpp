#include "matlab/mat_file.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "matlab/matlab.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator::matlab {
namespace {

/// MATLAB's `namelengthmax`.
constexpr std::size_t longest_name = 63;

// The first element of an array holds its flags. Their lowest byte is the class.
constexpr std::uint32_t class_bits = 0xFF;
constexpr std::uint32_t complex_bit = 0x800;

/// Needs only the first 16 bytes of the array's data: the tag of its flags, and the flags.
bool is_container(const element_decoder& decoder, std::string_view data) {
    if (data.empty()) return false;
    const std::uint32_t flags = decoder.word_at(data, tag_size / sizeof(std::uint32_t));
    const auto kind = static_cast<array_class>(flags & class_bits);
    return kind == array_class::cell || kind == array_class::structure || kind == array_class::object ||
           kind == array_class::opaque;
}

/// The element inside a compressed variable, or nothing unless that is a container.
/// Its size is taken from `allowance`, which is what is left of the file's limit.
std::optional<std::string> unpack_container(const element_decoder& decoder, std::string_view packed,
                                            std::size_t& allowance) {
    // The array's own tag, the tag of its flags, and the flags.
    const std::string start = decoder.unpack(packed, 3 * tag_size).bytes;
    const std::size_t size = decoder.word_at(start, 1);
    if (!is_container(decoder, std::string_view(start).substr(tag_size))) return std::nullopt;

    if (size > allowance) {
        throw error(
            fmt::format("{}: unpacks to more than the limit of {}", decoder.file_name(), byte_size(unpacked_limit)),
            fmt::format("save the network alone: {}", save_command));
    }
    allowance -= size;

    // There is room for the tag and for more than any padding, so an intact variable is read to its end.
    element_decoder::unpacked_bytes unpacked = decoder.unpack(packed, size + 2 * tag_size);
    if (!unpacked.is_whole) decoder.refuse_damage("a variable is longer than it declares");
    return std::move(unpacked.bytes);
}

}  // namespace

mat_array::mat_array(std::shared_ptr<const variable_storage> storage, std::string_view data, std::string path)
    : storage_(std::move(storage)), path_(std::move(path)) {
    if (data.empty()) return;  // which is how the empty matrix is stored
    const auto take_data = [&] { return decoder().take_element(data).data; };

    const std::uint32_t flags = decoder().word_at(take_data(), 0);
    class_ = static_cast<array_class>(flags & class_bits);
    is_complex_ = (flags & complex_bit) != 0;
    const bool is_opaque = class_ == array_class::opaque;

    if (!is_opaque) read_dimensions(take_data());
    const std::string_view own_name = take_data();
    if (path_.empty()) path_ = printable(own_name.substr(0, longest_name));
    if (is_opaque) take_data();  // the name of the object system
    if (is_opaque || class_ == array_class::object) class_name_ = take_data();
    if (has_fields()) {
        field_name_length_ = std::max<std::size_t>(1, decoder().word_at(take_data(), 0));
        field_names_ = take_data();
    }
    contents_ = data;
}

void mat_array::read_dimensions(std::string_view dimensions) {
    rows_ = decoder().word_at(dimensions, 0);
    count_ = rows_;
    for (std::size_t k = 1; k < dimensions.size() / sizeof(std::uint32_t); ++k) {
        // A count past the limit is held just past it, so that the product cannot wrap around.
        count_ = std::min(count_, value_limit + 1) * decoder().word_at(dimensions, k);
    }
}

std::string mat_array::place() const { return fmt::format("{}: {}", decoder().file_name(), path_); }

void mat_array::fail(std::string_view problem, std::string hint) const {
    throw error(fmt::format("{} {}", place(), problem), std::move(hint));
}

matrix mat_array::numbers() const {
    const bool is_numeric = class_ >= array_class::first_numeric && class_ <= array_class::last_numeric;
    if (!is_numeric || is_complex_) fail("is not a full matrix of real numbers");
    const std::vector<double> by_columns = stored_values();
    if (by_columns.empty()) return {};

    matrix by_rows{.rows = rows_, .columns = count_ / rows_};
    by_rows.values.reserve(count_);
    for (std::size_t row = 0; row < by_rows.rows; ++row) {
        for (std::size_t column = 0; column < by_rows.columns; ++column)
            by_rows.values.push_back(by_columns[column * rows_ + row]);
    }
    return by_rows;
}

matrix mat_array::numbers(std::size_t rows, std::size_t columns) const {
    matrix found = numbers();
    if (found.rows != rows || found.columns != columns)
        fail(fmt::format("is {}x{}, but must be {}x{}", found.rows, found.columns, rows, columns));
    return found;
}

std::string mat_array::text() const {
    if (class_ != array_class::text) fail("is not text");
    std::string letters;
    for (const double code : stored_values()) {
        const bool is_ascii = code >= 0 && code < 128;
        letters += is_ascii ? static_cast<char>(code) : '?';
    }
    return letters;
}

/// MATLAB stores an array in the smallest type that holds its values, whatever its class.
std::vector<double> mat_array::stored_values() const {
    if (count_ == 0) return {};
    if (count_ > value_limit) fail(fmt::format("declares more than the limit of {} numbers", value_limit));
    std::string_view rest = contents_;
    return decoder().decode_values(decoder().take_element(rest), count_);
}

std::vector<mat_array> mat_array::items(std::size_t expected_count) const {
    const bool is_cell_or_empty = class_ == array_class::cell || count_ == 0;
    if (!is_cell_or_empty || count_ != expected_count) fail("is not a cell of " + counted(expected_count, "item"));

    std::vector<mat_array> all;
    all.reserve(expected_count);
    std::string_view rest = contents_;
    for (std::size_t index = 0; index < expected_count; ++index)
        all.push_back(child(decoder().take_array(rest), index));
    return all;
}

mat_array mat_array::field(std::string_view name) const {
    std::optional<mat_array> found = find(name);
    if (!found) fail(fmt::format("has no field {}", name));
    return *std::move(found);
}

std::optional<mat_array> mat_array::find(std::string_view name) const {
    if (!has_fields() || count_ != 1) fail("is not one struct");
    std::string_view rest = contents_;
    for (std::size_t index = 0; index < field_count(); ++index) {
        const std::string_view data = decoder().take_array(rest);
        if (field_name(index) == name) return child(data, index);
    }
    return std::nullopt;
}

std::string_view mat_array::field_name(std::size_t index) const {
    const std::string_view padded =
        field_names_.substr(index * field_name_length_, std::min(field_name_length_, longest_name));
    return padded.substr(0, padded.find('\0'));
}

/// The array of this index among the contents. An array of structs holds all the fields of one struct, then the next's.
mat_array mat_array::child(std::string_view data, std::size_t index) const {
    if (class_ == array_class::cell) return {storage_, data, fmt::format("{}{{{}}}", path_, index + 1)};

    if (field_count() == 0) decoder().refuse_damage("a struct has values but no fields");
    const std::string subscript = count_ > 1 ? fmt::format("({})", index / field_count() + 1) : "";
    const std::string name = printable(field_name(index % field_count()));
    return {storage_, data, fmt::format("{}{}.{}", path_, subscript, name)};
}

void mat_array::for_each_container(const array_visitor& visit) const {
    if (class_ != array_class::cell && !has_fields()) return;
    std::string_view rest = contents_;
    for (std::size_t index = 0; !rest.empty(); ++index) {
        const std::string_view data = decoder().take_array(rest);
        if (is_container(decoder(), data)) visit(child(data, index));
    }
}

void for_each_container(std::string_view file, const std::string& file_name, const array_visitor& visit) {
    const element_decoder decoder(file, file_name);
    std::size_t allowance = unpacked_limit;
    std::string_view rest = file.substr(mat_header_size);
    while (!rest.empty()) {
        element variable = decoder.take_element(rest);
        const auto storage = std::make_shared<variable_storage>(variable_storage{decoder});
        if (variable.type == element_type::compressed) {
            std::optional<std::string> unpacked = unpack_container(decoder, variable.data, allowance);
            if (!unpacked) continue;
            storage->unpacked = *std::move(unpacked);
            std::string_view unpacked_rest = storage->unpacked;
            variable = decoder.take_element(unpacked_rest);
        }
        if (variable.type != element_type::array) decoder.refuse_damage("a variable is not an array");
        if (is_container(decoder, variable.data)) visit(mat_array(storage, variable.data, ""));
    }
}

}  // namespace netbake::generator::matlab
