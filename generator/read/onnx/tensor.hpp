#pragma once

/// An ONNX value as it is known before any row is given.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/graph.hpp"
#include "support/error.hpp"

namespace netbake::generator::importing {

using indices = std::vector<std::size_t>;
using integers = std::vector<std::int64_t>;

/// Numbered as in TensorProto.DataType.
enum class element {
    float32 = 1,
    uint8,
    int8,
    uint16,
    int16,
    int32,
    int64,
    text,
    boolean,
    float16,
    float64,
    uint32,
    uint64,
    bfloat16 = 16
};

element element_numbered(std::int64_t number);
bool is_real(element type);
bool is_signed_integer(element type);
std::size_t bytes_of(element type);

/// What a cast to the type makes of the number. Refuses one that an integer type cannot hold.
double converted(double number, element type);

/// The shape of a tensor in a batch of one row. In a larger batch the rows follow each other along the batch axis.
struct frame {
    indices sizes{};
    std::optional<std::size_t> batch_axis{};

    std::size_t rank() const { return sizes.size(); }

    /// How many values the axes from `first` to before `last` span. Refuses a shape past the limits.
    std::size_t count(std::size_t first = 0, std::size_t last = SIZE_MAX) const;

    std::size_t stride(std::size_t axis) const { return count(axis + 1); }

    /// The axis of this number, which counts from the end if it is negative.
    std::size_t axis(std::int64_t number) const;
    indices axes(std::span<const std::int64_t> numbers) const;

    /// Refuses work along the batch axis.
    void check_within_rows(std::size_t axis) const;

    /// "[N,3]"
    std::string describe() const;

    bool operator==(const frame&) const = default;
};

struct contents {
    std::vector<double> numbers{};
    std::vector<bool> counts_rows{};  ///< which numbers stand for that many times the batch size; empty if none does
    std::vector<std::string_view> texts{};

    bool counts_rows_at(std::size_t k) const { return !counts_rows.empty() && counts_rows[k]; }
    std::size_t size() const { return numbers.size() + texts.size(); }
};

enum class role {
    plain,       ///< the node's values, or else the held ones
    comparison,  ///< whether each of the node's values exceeds the held number
    label,       ///< the held label at the place of the node's largest value
    label_map    ///< the node's values, each under its held label
};

struct tensor {
    frame shape{};
    element type = element::float32;
    std::optional<node_id> node{};  ///< unset in a constant
    std::shared_ptr<const contents> held{};
    role kind = role::plain;

    /// Refuses a tensor whose numbers depend on the rows or on how many there are.
    const std::vector<double>& numbers() const;
    integers whole_numbers() const;

    /// The number that fills it, if it is such a constant.
    std::optional<double> uniform() const;

    tensor with_shape(frame other) const { return {std::move(other), type, node, held, kind}; }
    tensor flat() const { return with_shape({{shape.count()}}); }
};

/// Saturates at a size that leaves room to add a tensor's.
std::int64_t to_integer(double number);

/// Refuses a negative number, and one past the limit.
std::size_t to_size(std::int64_t number);

error mixes_rows();
error depends_on_batch_size();

}  // namespace netbake::generator::importing
