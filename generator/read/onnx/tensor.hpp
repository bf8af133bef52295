#pragma once

/// An ONNX value as it is known before any row is given. It is either a constant, whose numbers are at hand, or it
/// depends on the row, and then a node of the model's graph computes its numbers, flattened in row-major order.
///
/// The model's graph computes one row, so shapes are those of a batch of one. The reader still follows the batch axis
/// and the batch size through the file, to refuse whatever would give other results in a larger batch.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/graph.hpp"
#include "onnx/element_type.hpp"
#include "support/error.hpp"

namespace netbake::generator::importing {

using indices = std::vector<std::size_t>;
using integers = std::vector<std::int64_t>;

/// The shape of a tensor in a batch of one row. In a larger batch the rows follow each other along the batch axis.
struct tensor_shape {
    indices sizes{};
    std::optional<std::size_t> batch_axis{};

    std::size_t rank() const { return sizes.size(); }

    /// How many values the axes from `first` to before `last` span. Refuses a shape past the limits.
    std::size_t count(std::size_t first = 0, std::size_t last = SIZE_MAX) const;

    void check_limits() const { count(); }

    /// How far apart two values lie that are neighbours along the axis.
    std::size_t stride(std::size_t axis) const { return count(axis + 1); }

    /// The axis of this number, which counts from the end if it is negative.
    std::size_t axis(std::int64_t number) const;
    indices axes(std::span<const std::int64_t> numbers) const;

    /// The axis `first`, and all after it.
    indices axes_from(std::size_t first) const;

    /// The shape that has only these of the axes, in this order.
    tensor_shape with_axes(const indices& kept) const;

    /// Refuses work along the batch axis.
    void check_within_rows(std::size_t axis) const;

    /// "[N,3]"
    std::string describe() const;

    bool operator==(const tensor_shape&) const = default;
};

/// The values of a constant: numbers or texts, but never both.
struct constant_data {
    std::vector<double> numbers{};

    /// Which numbers stand for that many times the batch size, as the first of a Shape does. Empty if none does.
    std::vector<bool> batch_multiples{};

    std::vector<std::string_view> texts{};

    bool is_batch_multiple(std::size_t k) const { return !batch_multiples.empty() && batch_multiples[k]; }
    std::size_t size() const { return numbers.size() + texts.size(); }
};

/// What a tensor stands for. The graph has no labels, so a label is known by the scores that choose it.
enum class role {
    plain,     ///< the node's values, or else the constant's
    label,     ///< the label in `data` at the place of the node's largest value
    label_map  ///< the node's values, each under its label in `data`
};

struct tensor {
    tensor_shape shape{};
    element_type type = element_type::float32;
    std::optional<node_id> node{};                ///< unset in a constant
    std::shared_ptr<const constant_data> data{};  ///< null in plain values that depend on the row
    role kind = role::plain;

    bool is_constant() const { return !node; }

    /// A constant's numbers. Refuses a tensor whose numbers depend on the rows or on how many there are.
    const std::vector<double>& numbers() const;
    integers as_integers() const;

    /// The number in a constant that must hold exactly one.
    double only_number() const;

    /// The number that fills it, if it is such a constant.
    std::optional<double> uniform() const;

    // The same values, seen in another way.
    tensor with_shape(tensor_shape other) const { return {std::move(other), type, node, data, kind}; }
    tensor with_type(element_type other) const { return {shape, other, node, data, kind}; }
    tensor flat() const { return with_shape({{shape.count()}}); }
};

/// Refuses a fraction. Saturates at a size that leaves room to add a tensor's.
std::int64_t to_integer(double number);

/// Refuses a negative number, and one past the limit of a tensor's values.
std::size_t to_size(std::int64_t number);

// Refusals that many operators share.
error mixes_rows();
error depends_on_batch_size();
error empty_tensor();
error needs_constants();
error shape_mismatch(const tensor_shape& a, const tensor_shape& b);

}  // namespace netbake::generator::importing
