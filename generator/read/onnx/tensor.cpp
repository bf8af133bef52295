#include "onnx/tensor.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "onnx/limits.hpp"

namespace netbake::generator::importing {
namespace {

double rounded_to_digits(double number, int digits, int least_exponent, double largest) {
    if (number == 0 || !std::isfinite(number)) return number;
    const double unit = std::ldexp(1.0, std::max(std::ilogb(number), least_exponent) - digits + 1);
    const double rounded = std::nearbyint(number / unit) * unit;
    return std::abs(rounded) > largest ? rounded * HUGE_VAL : rounded;
}

error too_many_values() {
    return error(fmt::format("a tensor is larger than the limit of {} values", max_tensor_values));
}

}  // namespace

element element_numbered(std::int64_t number) {
    if (number < 1 || (number > 13 && number != 16))
        throw error(fmt::format("the element type {} is not supported", number), "export the model in float or double");
    return static_cast<element>(number);
}

bool is_real(element type) {
    using enum element;
    return type == float32 || type == float64 || type == float16 || type == bfloat16;
}

bool is_signed_integer(element type) {
    using enum element;
    return type == int8 || type == int16 || type == int32 || type == int64;
}

std::size_t bytes_of(element type) {
    using enum element;
    if (type == float64 || type == int64 || type == uint64) return 8;
    if (type == float32 || type == int32 || type == uint32) return 4;
    return type == int8 || type == uint8 || type == boolean ? 1 : 2;
}

double converted(double number, element type) {
    switch (type) {
    case element::float64: return number;
    case element::float32: return rounded_to_float(number);
    case element::float16: return rounded_to_digits(number, 11, -14, 65504);
    case element::bfloat16: return rounded_to_digits(number, 8, -126, 0x1.fep127);
    case element::boolean: return number == 0 ? 0 : 1;
    default: break;
    }
    const double span = std::ldexp(1.0, static_cast<int>(8 * bytes_of(type)));
    const double least = is_signed_integer(type) ? -span / 2 : 0, whole = std::trunc(number) + 0.0;
    if (!(whole >= least && whole <= least + span - 1))
        throw error(fmt::format("{} does not fit in its integer type", number));
    return whole;
}

std::size_t frame::count(std::size_t first, std::size_t last) const {
    if (rank() > max_rank) throw error(fmt::format("a tensor has more than the limit of {} axes", max_rank));
    std::size_t product = 1, without_zeros = 1;
    for (std::size_t k = first; k < std::min(last, rank()); ++k) {
        if (sizes[k] > max_tensor_values / without_zeros) throw too_many_values();
        without_zeros *= std::max<std::size_t>(sizes[k], 1);
        product *= sizes[k];
    }
    return product;
}

std::size_t frame::axis(std::int64_t number) const {
    if (number < -std::ssize(sizes) || number >= std::ssize(sizes))
        throw error(fmt::format("there is no axis {} in a tensor of rank {}", number, rank()));
    return static_cast<std::size_t>(number < 0 ? number + std::ssize(sizes) : number);
}

indices frame::axes(std::span<const std::int64_t> numbers) const {
    indices found;
    for (const std::int64_t number : numbers) {
        if (std::ranges::count(found, axis(number)) > 0) throw error(fmt::format("axis {} is named twice", number));
        found.push_back(axis(number));
    }
    return found;
}

void frame::check_within_rows(std::size_t axis) const {
    if (axis == batch_axis) throw mixes_rows();
}

std::string frame::describe() const {
    std::string text = "[";
    for (std::size_t k = 0; k < rank(); ++k) {
        if (k > 0) text += ',';
        if (k != batch_axis || sizes[k] != 1) text += std::to_string(sizes[k]);
        if (k == batch_axis) text += 'N';
    }
    return text + ']';
}

const std::vector<double>& tensor::numbers() const {
    if (node) throw error("a constant is needed where it has a value that depends on the model's inputs");
    if (type == element::text) throw error("numbers are needed where it has strings");
    if (!held->counts_rows.empty()) throw depends_on_batch_size();
    return held->numbers;
}

integers tensor::whole_numbers() const {
    integers whole(numbers().size());
    std::ranges::transform(numbers(), whole.begin(), to_integer);
    return whole;
}

std::optional<double> tensor::uniform() const {
    if (node || numbers().empty()) return std::nullopt;
    if (std::ranges::adjacent_find(numbers(), std::not_equal_to{}) != numbers().end()) return std::nullopt;
    return numbers().front();
}

std::int64_t to_integer(double number) {
    if (number != std::trunc(number)) throw error(fmt::format("a whole number is needed where it has {}", number));
    return static_cast<std::int64_t>(std::clamp(number, -0x1p62, 0x1p62));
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

}  // namespace netbake::generator::importing
