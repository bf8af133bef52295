#include "onnx/tensor.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "model/node_queries.hpp"
#include "onnx/limits.hpp"

namespace netbake::generator::importing {
namespace {

error too_many_values() {
    return error(fmt::format("a tensor is larger than the limit of {} values", max_tensor_values));
}

}  // namespace

std::size_t tensor_shape::count(std::size_t first, std::size_t last) const {
    if (rank() > max_rank) throw error(fmt::format("a tensor has more than the limit of {} axes", max_rank));
    std::size_t product = 1;
    // An axis of size 0 must not hide huge ones, since their strides are still computed.
    std::size_t product_without_zeros = 1;
    for (std::size_t k = first; k < std::min(last, rank()); ++k) {
        if (sizes[k] > max_tensor_values / product_without_zeros) throw too_many_values();
        product_without_zeros *= std::max<std::size_t>(sizes[k], 1);
        product *= sizes[k];
    }
    return product;
}

std::size_t tensor_shape::axis(std::int64_t number) const {
    const std::int64_t axis_count = std::ssize(sizes);
    if (number < -axis_count || number >= axis_count)
        throw error(fmt::format("there is no axis {} in a tensor of rank {}", number, rank()));
    return static_cast<std::size_t>(number < 0 ? number + axis_count : number);
}

indices tensor_shape::axes(std::span<const std::int64_t> numbers) const {
    indices found;
    for (const std::int64_t number : numbers) {
        if (std::ranges::count(found, axis(number)) > 0) throw error(fmt::format("axis {} is named twice", number));
        found.push_back(axis(number));
    }
    return found;
}

indices tensor_shape::axes_from(std::size_t first) const {
    indices found(rank() - first);
    std::iota(found.begin(), found.end(), first);
    return found;
}

tensor_shape tensor_shape::with_axes(const indices& kept) const {
    tensor_shape result;
    for (const std::size_t axis : kept) {
        if (axis == batch_axis) result.batch_axis = result.rank();
        result.sizes.push_back(sizes[axis]);
    }
    return result;
}

void tensor_shape::check_within_rows(std::size_t axis) const {
    if (axis == batch_axis) throw mixes_rows();
}

std::string tensor_shape::describe() const {
    std::string text = "[";
    for (std::size_t k = 0; k < rank(); ++k) {
        if (k > 0) text += ',';
        if (k != batch_axis || sizes[k] != 1) text += std::to_string(sizes[k]);
        if (k == batch_axis) text += 'N';
    }
    return text + ']';
}

const std::vector<double>& tensor::numbers() const {
    if (!is_constant()) throw error("a constant is needed where it has a value that depends on the model's inputs");
    if (type == element_type::text) throw error("numbers are needed where it has strings");
    if (!data->batch_multiples.empty()) throw depends_on_batch_size();
    return data->numbers;
}

integers tensor::as_integers() const {
    integers whole(numbers().size());
    std::ranges::transform(numbers(), whole.begin(), to_integer);
    return whole;
}

double tensor::only_number() const {
    if (numbers().size() != 1) throw error("one number is needed where it has a tensor of " + shape.describe());
    return numbers().front();
}

std::optional<double> tensor::uniform() const { return is_constant() ? uniform_value(numbers()) : std::nullopt; }

std::int64_t to_integer(double number) {
    constexpr double half_of_largest = 0x1p62;
    if (number != std::trunc(number)) throw error(fmt::format("a whole number is needed where it has {}", number));
    return static_cast<std::int64_t>(std::clamp(number, -half_of_largest, half_of_largest));
}

std::size_t to_size(std::int64_t number) {
    if (number < 0) throw error(fmt::format("a size is {}, which is negative", number));
    if (static_cast<std::size_t>(number) > max_tensor_values) throw too_many_values();
    return static_cast<std::size_t>(number);
}

error mixes_rows() {
    return error("it mixes the rows of a batch", "each row's outputs must follow from that row's inputs alone");
}

error depends_on_batch_size() {
    return error("its result depends on the size of the batch", "export the model with a batch of one row");
}

error empty_tensor() { return error("a tensor is empty"); }

error needs_constants() { return error("it is supported only on constants"); }

error shape_mismatch(const tensor_shape& a, const tensor_shape& b) {
    return error(fmt::format("the shapes {} and {} do not fit together", a.describe(), b.describe()));
}

}  // namespace netbake::generator::importing
