#pragma once

/// The variables of a MAT-file. In MATLAB everything is an array: numbers, text, cells, structs and objects.
///
/// An array here is a view of the file's bytes, and only what is asked for is decoded. So the training data that people
/// save beside a network costs nothing.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "matlab/mat_elements.hpp"
#include "matlab/matrix.hpp"

namespace netbake::generator::matlab {

/// What all the arrays inside one variable share.
struct variable_storage {
    element_decoder decoder;
    std::string unpacked{};  ///< the bytes of a compressed variable; any other's stay in the file
};

/// The manual's codes for the class of an array, which it calls mxCELL_CLASS and so on.
enum class array_class : std::uint8_t {
    cell = 1,
    structure = 2,
    object = 3,
    text = 4,
    first_numeric = 6,  ///< double; then come single and the integers
    last_numeric = 15,
    opaque = 17,  ///< an object of the newer kind, whose contents lie elsewhere; the manual does not list it
};

class mat_array;
using array_visitor = std::function<void(const mat_array&)>;

/// The file's bytes must outlive it.
class mat_array {
public:
    /// `data` is that of an array element. With an empty `path`, the array is a variable and goes by its own name.
    mat_array(std::shared_ptr<const variable_storage> storage, std::string_view data, std::string path);

    /// As MATLAB would spell it: `net.layers{2}`.
    const std::string& path() const { return path_; }

    /// The file's name and the path, to open a message.
    std::string place() const;

    /// Of an object, and otherwise empty.
    std::string_view class_name() const { return class_name_; }

    /// Whether it is a struct, or an object that is stored as one.
    bool has_fields() const { return class_ == array_class::structure || class_ == array_class::object; }

    /// The product of its dimensions. Above `value_limit` it is not exact.
    std::size_t count() const { return count_; }

    // The next calls throw if the array is of another kind or size.

    matrix numbers() const;
    matrix numbers(std::size_t rows, std::size_t columns) const;

    /// A character outside ASCII comes as a question mark.
    std::string text() const;

    /// The items of a cell, column after column.
    std::vector<mat_array> items(std::size_t expected_count) const;

    /// A field of a single struct, which `find` allows to be missing.
    mat_array field(std::string_view name) const;
    std::optional<mat_array> find(std::string_view name) const;

    /// Visits the cells, structs and objects that are directly inside this array.
    void for_each_container(const array_visitor& visit) const;

    /// Throws the error "PLACE PROBLEM".
    [[noreturn]] void fail(std::string_view problem, std::string hint = {}) const;

private:
    const element_decoder& decoder() const { return storage_->decoder; }
    void read_dimensions(std::string_view dimensions);
    std::size_t field_count() const { return field_names_.size() / field_name_length_; }
    std::string_view field_name(std::size_t index) const;
    mat_array child(std::string_view data, std::size_t index) const;
    std::vector<double> stored_values() const;

    std::shared_ptr<const variable_storage> storage_;
    std::string path_;
    array_class class_ = array_class::first_numeric;
    bool is_complex_ = false;
    std::size_t rows_ = 0;
    std::size_t count_ = 0;
    std::string_view class_name_;
    std::string_view field_names_;  ///< each padded with zeros to the same length
    std::size_t field_name_length_ = 1;
    std::string_view contents_;  ///< the elements that hold the values, items or fields
};

/// Visits the variables that are containers: cells, structs or objects. The others are not even unpacked.
void for_each_container(std::string_view file, const std::string& file_name, const array_visitor& visit);

}  // namespace netbake::generator::matlab
