#pragma once

/// What a model is and what it costs, as plain values: its columns, its layers and the size of its code.

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <netbake/layer_shape.hpp>

namespace netbake::generator {

/// Names and values for people to read, such as {"algorithm", "trainlm"}.
using fact_list = std::vector<std::pair<std::string, std::string>>;

/// A column of the user's table. One with categories stands for as many values, all 0 but for one 1.
struct column_summary {
    std::string name;
    std::vector<std::string> categories{};
};

struct layer_summary {
    std::size_t inputs = 0;
    std::size_t neurons = 0;
    std::string activation{};
    bool has_bias = true;
    std::size_t parameters = 0;
};

struct model_summary {
    std::size_t input_count = 0;              ///< values in a row of inputs
    std::size_t output_count = 0;             ///< values in a row of outputs
    std::vector<column_summary> inputs{};     ///< empty where the inputs have no names
    std::vector<column_summary> outputs{};    ///< likewise; a classifier has one, whose categories are its labels
    std::vector<value_range> input_ranges{};  ///< one for each input value, or none where they are unknown
    std::vector<layer_summary> layers{};      ///< the dense layers; an imported model may have other steps between
    std::size_t parameters = 0;               ///< the weights and biases of those layers
    fact_list training{};                     ///< how it was trained, and how well it did

    bool is_classifier() const { return outputs.size() == 1 && !outputs.front().categories.empty(); }

    /// A classifier has one target, however many labels.
    std::size_t target_count() const { return is_classifier() ? 1 : output_count; }

    std::string target_name(std::size_t target) const {
        return target < outputs.size() ? outputs[target].name : "output " + std::to_string(target + 1);
    }
};

/// What one form of a model's header costs on its target.
struct code_size {
    std::string form{};  ///< such as "C++ f32" or "int8"
    std::size_t multiply_adds = 0;
    std::size_t weight_bytes = 0;  ///< constant data, padding included
    std::size_t buffer_bytes = 0;  ///< of the values between the layers

    /// The most bytes of stack that each call takes, its buffers included. None where the form lacks the call.
    std::size_t predict_stack = 0;
    std::optional<std::size_t> batch_stack{};
    std::optional<std::size_t> jacobian_stack{};
};

}  // namespace netbake::generator
