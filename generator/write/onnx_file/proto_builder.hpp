#pragma once

/// Adds nodes and constants to an ONNX graph, and makes up their names.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/precision.hpp"

namespace onnx {
class GraphProto;
class TensorProto;
}  // namespace onnx

namespace netbake::generator::exporting {

/// ONNX nodes refer to values by name. An empty name leaves out an optional input.
using value_name = std::string;

struct attribute {
    std::string_view name;
    std::variant<int, float, std::vector<int>> value;
};

class proto_builder {
public:
    proto_builder(onnx::GraphProto& target, precision number_type);

    bool is_double() const { return number_type_ == precision::f64; }

    // The graph's input and output are matrices with a line of `width` values for each row.
    void declare_input(const value_name& name, std::size_t width);
    void declare_output(const value_name& name, const value_name& source, std::size_t width);

    /// Adds a node of one output, and returns that.
    value_name node(std::string_view type, const std::vector<value_name>& inputs,
                    std::initializer_list<attribute> attributes = {});

    value_name cast(const value_name& x, precision to);

    /// Converts values of another type to the model's.
    value_name cast(const value_name& x) { return cast(x, number_type_); }

    // Constants of the model's type
    value_name tensor(std::span<const double> values, std::initializer_list<std::size_t> shape);
    value_name vector(std::span<const double> values) { return tensor(values, {values.size()}); }
    value_name scalar(double value) { return tensor({&value, 1}, {}); }

    /// A constant list of int64.
    value_name integers(std::span<const std::size_t> values);

private:
    onnx::TensorProto& add_initializer(int type, std::initializer_list<std::size_t> shape);

    onnx::GraphProto& target_;
    precision number_type_;
};

}  // namespace netbake::generator::exporting
