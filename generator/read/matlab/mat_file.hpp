#pragma once

/// MAT-files of versions 5 to 7. An array is a view of bytes, and only what is asked for is decoded.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "matlab/matrix.hpp"

namespace netbake::generator::matlab {

/// What all the arrays of a file share.
struct mat_source {
    std::string file_name;
    bool is_big_endian = false;
};

class mat_array {
public:
    /// Takes the data of an miMATRIX element. A variable, whose `path` is empty, is called by its own name.
    mat_array(std::shared_ptr<const mat_source> source, std::shared_ptr<const std::string> unpacked,
              std::string_view bytes, std::string path);

    /// As MATLAB would spell it: `net.layers{2}`.
    const std::string& path() const { return path_; }
    /// The file's name and the path, to open a message.
    std::string place() const;
    /// Of an object, and otherwise empty.
    std::string_view class_name() const { return class_name_; }
    /// Whether it is a struct, or an object that is stored as one.
    bool has_fields() const;
    std::size_t count() const { return count_; }

    /// These throw if the array is of another kind.
    matrix numbers() const;
    std::string text() const;
    std::vector<mat_array> items(std::size_t expected) const;  ///< of a cell, column after column
    mat_array field(std::string_view name) const;
    std::optional<mat_array> find(std::string_view name) const;

    /// Visits the cells, structs and objects that are directly inside.
    void for_each_container(const std::function<void(const mat_array&)>& visit) const;

    [[noreturn]] void fail(std::string_view problem, std::string hint = {}) const;

private:
    std::size_t field_count() const { return field_names_.size() / name_length_; }
    std::string_view field_name(std::size_t index) const;
    mat_array child(std::string_view bytes, std::size_t index) const;
    std::vector<double> stored_values() const;

    std::shared_ptr<const mat_source> source_;
    std::shared_ptr<const std::string> unpacked_;  ///< owns the bytes of a compressed variable
    std::string path_;
    std::uint32_t class_ = 0;
    bool is_complex_ = false;
    std::size_t rows_ = 0, count_ = 0, name_length_ = 1;
    std::string_view class_name_, field_names_, contents_;
};

/// Visits the variables that are cells, structs or objects. The others are not even unpacked.
void for_each_container(std::string_view file, const std::string& file_name,
                        const std::function<void(const mat_array&)>& visit);

}  // namespace netbake::generator::matlab
