#pragma once

/// The numbers that a program holds: its layers' weights in one of four encodings, and plain arrays.

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "model/precision.hpp"

namespace netbake::generator {

enum class element_type { f32, f64, i8, i16, u16, i32, u32 };

constexpr element_type element_of(precision number_type) {
    return number_type == precision::f32 ? element_type::f32 : element_type::f64;
}

/// Of the caller's integers, and of a plain layer's weights.
constexpr element_type element_of(integer_width width) {
    return width == integer_width::int8 ? element_type::i8 : element_type::i16;
}

constexpr std::size_t bytes_of(element_type type) {
    switch (type) {
    case element_type::i8: return 1;
    case element_type::i16:
    case element_type::u16: return 2;
    case element_type::f64: return 8;
    default: return 4;
    }
}

/// A header has a layer of halves as floats too, and each build of it reads only one of the two arrays.
enum class read_by { every_build, builds_with_halves, builds_without_halves };

/// An array as a header declares it.
struct stored_array {
    std::string name;  ///< an identifier, unique in the program
    element_type type = element_type::f32;
    std::vector<double> values{};  ///< a double holds any element exactly; floats are rounded as they are used
    std::string comment{};         ///< a sentence, or empty
    bool is_aligned = false;       ///< for the widest vector
    std::size_t row_length = 0;    ///< if not 0, it is printed in rows of this many values
    read_by readers = read_by::every_build;
};

// In every encoding, the weight from input i to neuron n is weights[n * inputs + i]. A layout may store them otherwise.

struct float_encoding {
    std::vector<double> weights;
    std::vector<double> bias;  ///< zeros in a bias-free layer
};

/// Weights that are stored as IEEE halves, inside a program that computes in float. Each is `unit` times a half that is
/// zero or normal. quantise/halves.hpp makes them.
struct half_encoding {
    float_encoding values;  ///< what the stored numbers stand for
    double unit = 1;        ///< a power of two
};

/// Integer products inside a float program:
///
///     q[i] = round((x[i] * input_gain[i] + input_shift[i]) / excess)
///     net[n] = (sum of weights[n][i] * q[i]) * unit[n] * excess + bias[n]
///
/// The excess is 1 if that leaves each q from -input_reach to just below input_reach, as it does in a typical row.
/// Any other row's excess brings its largest q to input_reach - 2, so no input is ever clamped.
struct dynamic_encoding {
    int bits = 16;  ///< of a weight: 8 or 16
    std::vector<std::int16_t> weights;
    std::vector<double> unit;
    std::vector<double> bias;
    std::vector<double> input_gain;
    std::vector<double> input_shift;  ///< whole numbers

    /// Twelve bits leave a 32-bit sum room for 16-bit weights.
    double input_reach() const { return bits == 16 ? 2048 : 128; }
};

/// A layer of an integer program, whose scales are all fixed beforehand. quantise/fixed_point.hpp has its arithmetic.
struct fixed_encoding {
    std::vector<std::int16_t> weights;
    std::vector<std::int32_t> factor;  ///< from each neuron's sum to its net input
    std::vector<std::int32_t> bias;
};

struct layer {
    std::string name;     ///< "layer1" or "layer1_part2", which opens the names of its arrays
    std::string comment;  ///< "Layer 1: 3 inputs to 10 neurons, tansig."
    std::size_t inputs = 0;
    std::size_t neurons = 0;
    std::variant<float_encoding, half_encoding, dynamic_encoding, fixed_encoding> encoding;

    /// The number in its name, which the blocks of one layer share.
    std::string number() const {
        const std::size_t first_digit = name.find_first_of("0123456789");
        return name.substr(first_digit, name.find('_') - first_digit);
    }

    /// Its numbers if its products are in floating point, and otherwise null.
    const float_encoding* floats() const {
        const auto* const halves = std::get_if<half_encoding>(&encoding);
        return halves != nullptr ? &halves->values : std::get_if<float_encoding>(&encoding);
    }
};

/// Places in a program's `layers` and `arrays`.
using layer_id = std::size_t;
using array_id = std::size_t;

}  // namespace netbake::generator
