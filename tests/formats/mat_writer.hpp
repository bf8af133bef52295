#pragma once

/// Writes MAT-files for tests, from MathWorks' manual "MAT-File Format". It shares no code with the reader.
/// Each call returns bytes, and those of an array can be an item of a cell, a field or a variable.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <zlib.h>

namespace netbake::testing {

struct mat_writer {
    using bytes = std::string;
    using fields = std::map<std::string, bytes>;

    /// The name of a processing function, and its settings.
    using process_step = std::pair<std::string, fields>;

    // The manual's codes for the types of elements, and for the classes of arrays.
    enum : std::size_t { mi_int8 = 1, mi_uint8 = 2, mi_int32 = 5, mi_uint32 = 6, mi_double = 9 };
    enum : std::size_t { mi_matrix = 14, mi_compressed = 15, mi_utf8 = 16 };
    enum : std::size_t { mx_cell = 1, mx_struct = 2, mx_object = 3, mx_char = 4, mx_double = 6 };

    bool is_big_endian = false;

    // Elements

    bytes word(std::uint64_t value, int size = 4) const {
        bytes written;
        for (int k = 0; k < size; ++k) {
            const int significance = is_big_endian ? size - 1 - k : k;
            written += static_cast<char>(value >> (8 * significance));
        }
        return written;
    }

    /// Up to four bytes of data share the tag, and more are padded to a multiple of eight.
    bytes element(std::size_t type, const bytes& data) const {
        const bool is_small = !data.empty() && data.size() <= 4;
        if (is_small) return word((data.size() << 16U) | type) + data + bytes(4 - data.size(), 0);
        return word(type) + word(data.size()) + data + bytes((8 - data.size() % 8) % 8, 0);
    }

    bytes compressed(const bytes& variable) const {
        uLongf size = compressBound(variable.size());
        bytes packed(size, 0);
        compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(variable.data()),
                 variable.size());
        return word(mi_compressed) + word(size) + packed.substr(0, size);
    }

    bytes file(const bytes& variables, std::uint64_t version = 0x100) const {
        const bytes description(124, ' ');
        return description + word(version, 2) + word(('M' << 8) | 'I', 2) + variables;
    }

    // Arrays

    bytes array(std::size_t array_class, std::size_t rows, std::size_t columns, const bytes& contents,
                const std::string& name = "") const {
        const bytes flags = element(mi_uint32, word(array_class) + word(0));
        const bytes dimensions = element(mi_int32, word(rows) + word(columns));
        return element(mi_matrix, flags + dimensions + element(mi_int8, name) + contents);
    }

    bytes empty() const { return element(mi_matrix, ""); }

    bytes reals(const std::vector<double>& by_columns, std::size_t columns = 1) const {
        bytes data;
        for (const double value : by_columns) data += word(std::bit_cast<std::uint64_t>(value), 8);
        return array(mx_double, by_columns.size() / columns, columns, element(mi_double, data));
    }

    /// A double that is stored in one byte, as MATLAB stores small whole numbers.
    bytes whole(char value) const { return array(mx_double, 1, 1, element(mi_uint8, bytes(1, value))); }

    bytes text(const std::string& letters) const {
        return array(mx_char, 1, letters.size(), element(mi_utf8, letters));
    }

    bytes cell(const std::vector<bytes>& items) const {
        bytes contents;
        for (const bytes& item : items) contents += item;
        return array(mx_cell, items.size(), 1, contents);
    }

    bytes structure(const fields& members, const std::string& name = "") const {
        return array(mx_struct, 1, 1, names_and_values(members), name);
    }

    bytes names_and_values(const fields& members) const {
        constexpr std::size_t name_length = 32;
        bytes names;
        bytes values;
        for (const auto& [name, value] : members) {
            names += name + bytes(name_length - name.size(), 0);
            values += value;
        }
        return element(mi_int32, word(name_length)) + element(mi_int8, names) + values;
    }

    // The parts of a network

    bytes connection(char delay = 0) const {
        return structure({{"delays", whole(delay)}, {"weightFcn", text("dotprod")}});
    }

    bytes layer(char size, const std::string& transfer) const {
        return structure({{"size", whole(size)}, {"netInputFcn", text("netsum")}, {"transferFcn", text(transfer)}});
    }

    /// An input or an output with these steps, and any other fields.
    bytes processed(const std::vector<process_step>& steps, fields members = {}) const {
        std::vector<bytes> names;
        std::vector<bytes> settings;
        for (const auto& [name, own_settings] : steps) {
            names.push_back(text(name));
            settings.push_back(structure(own_settings));
        }
        members["processFcns"] = cell(names);
        members["processSettings"] = cell(settings);
        return structure(members);
    }

    /// The network that `check_is_sample_network` expects, with the given fields in place of its own.
    /// The input's scaling is in the form of newer releases, and the output's in that of older ones.
    bytes network(fields changes = {}, const std::string& name = "net") const {
        const bytes input = processed(
            {{"mapstd", {{"no_change", whole(1)}}},
             {"removeconstantrows", {{"keep", reals({1, 3}, 2)}}},
             {"mapminmax", {{"xoffset", reals({0, 10})}, {"gain", reals({0.2, 0.5})}, {"ymin", reals({-1})}}}},
            {{"size", whole(3)}, {"range", reals({0, 7, 10, 10, 7, 14}, 2)}});
        const bytes output = processed(
            {{"mapminmax", {{"xmin", whole(100)}, {"xmax", reals({200})}, {"ymin", reals({-1})}, {"ymax", whole(1)}}}});
        changes.merge(fields{{"numInputs", whole(1)},
                             {"numLayers", whole(2)},
                             {"inputs", cell({input})},
                             {"layers", cell({layer(2, "tansig"), layer(1, "purelin")})},
                             {"outputs", cell({empty(), output})},
                             {"biasConnect", reals({1, 1})},
                             {"inputConnect", reals({1, 0})},
                             {"layerConnect", reals({0, 1, 0, 0}, 2)},
                             {"outputConnect", reals({0, 1}, 2)},
                             {"inputWeights", cell({connection(), connection()})},
                             {"layerWeights", cell({connection(), connection(), empty(), empty()})},
                             {"IW", cell({reals({1, 0.5, -2, 0.25}, 2), reals({4, 0}, 2)})},
                             {"LW", cell({empty(), reals({2, -1}, 2), empty(), empty()})},
                             {"b", cell({reals({0.1, -0.2}), reals({0.3})})}});
        return array(mx_object, 1, 1, element(mi_int8, "network") + names_and_values(changes), name);
    }
};

}  // namespace netbake::testing
