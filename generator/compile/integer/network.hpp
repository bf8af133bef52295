#pragma once

/// A chain of layers in integers, in the form that templates/integer_kernels.h.in runs.

#include <cstdint>
#include <span>
#include <vector>

#include "model/model.hpp"

namespace netbake::generator {

/// What the kernels of one width fix.
struct integer_format {
    int outer_bits, inner_bits, domain_bits, segment_bits;
    std::size_t tile;
};

integer_format format_of(integer_width width);

enum class layer_finish { linear, relu, table, ramp, last };

struct integer_layer {
    layer_shape shape;  ///< without the padding to whole tiles
    layer_finish finish = layer_finish::linear;
    std::size_t table = 0;
    std::vector<std::uint32_t> words{};

    bool has_table() const { return finish == layer_finish::table || finish == layer_finish::ramp; }
};

struct integer_network {
    integer_width width;
    std::vector<float> input_map{}, output_map{};
    std::vector<integer_layer> layers{};
    std::vector<std::vector<std::int16_t>> tables{};
    std::uint32_t softmax_factor = 0;  ///< above 0 in a classifier, whose last table is e^-x

    std::size_t input_count() const { return input_map.size() / 2; }
    std::size_t output_count() const { return output_map.size() / 2; }
    std::size_t padded(std::size_t count) const;

    /// The bits of the last layer's outputs.
    int last_bits() const { return layers.back().finish == layer_finish::last ? 16 : format_of(width).inner_bits; }
};

/// Row-major outputs, from the same source text that is emitted.
std::vector<double> evaluate(const integer_network& network, std::span<const double> inputs);

/// Calibrates on the typical inputs, or else on the model's ranges. No sum can overflow, whatever the inputs.
/// Throws if the model is no chain of layers, or has weights too large for the width.
integer_network quantize(const model& source, integer_width width, std::span<const double> typical_inputs);

}  // namespace netbake::generator
