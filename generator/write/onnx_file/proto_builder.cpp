#include "onnx_file/proto_builder.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

namespace netbake::generator::exporting {
namespace {

int element_type_of(precision number_type) {
    return number_type == precision::f64 ? onnx::TensorProto::DOUBLE : onnx::TensorProto::FLOAT;
}

void declare(onnx::ValueInfoProto& value, const value_name& name, std::size_t width, precision number_type) {
    value.set_name(name);
    auto& type = *value.mutable_type()->mutable_tensor_type();
    type.set_elem_type(element_type_of(number_type));
    type.mutable_shape()->add_dim()->set_dim_param("rows");
    type.mutable_shape()->add_dim()->set_dim_value(static_cast<std::int64_t>(width));
}

void store(onnx::AttributeProto& stored, const attribute& given) {
    stored.set_name(std::string(given.name));
    if (const int* const integer = std::get_if<int>(&given.value)) {
        stored.set_type(onnx::AttributeProto::INT);
        stored.set_i(*integer);
    } else if (const float* const real = std::get_if<float>(&given.value)) {
        stored.set_type(onnx::AttributeProto::FLOAT);
        stored.set_f(*real);
    } else {
        stored.set_type(onnx::AttributeProto::INTS);
        for (const int each : std::get<std::vector<int>>(given.value)) stored.add_ints(each);
    }
}

}  // namespace

proto_builder::proto_builder(onnx::GraphProto& target, precision number_type)
    : target_(target), number_type_(number_type) {}

void proto_builder::declare_input(const value_name& name, std::size_t width) {
    declare(*target_.add_input(), name, width, number_type_);
}

void proto_builder::declare_output(const value_name& name, const value_name& source, std::size_t width) {
    node("Identity", {source});
    target_.mutable_node(target_.node_size() - 1)->set_output(0, name);
    declare(*target_.add_output(), name, width, number_type_);
}

value_name proto_builder::node(std::string_view type, const std::vector<value_name>& inputs,
                               std::initializer_list<attribute> attributes) {
    onnx::NodeProto& added = *target_.add_node();
    added.set_op_type(std::string(type));
    added.set_name(fmt::format("{}{}", type, target_.node_size()));
    for (const value_name& input : inputs) added.add_input(input);
    for (const attribute& given : attributes) store(*added.add_attribute(), given);
    added.add_output(added.name());
    return added.name();
}

value_name proto_builder::cast(const value_name& x, precision to) {
    return node("Cast", {x}, {{"to", element_type_of(to)}});
}

value_name proto_builder::tensor(std::span<const double> values, std::initializer_list<std::size_t> shape) {
    onnx::TensorProto& stored = add_initializer(element_type_of(number_type_), shape);
    for (const double value : values) {
        if (is_double()) {
            stored.add_double_data(value);
        } else {
            stored.add_float_data(static_cast<float>(rounded_to_float(value)));
        }
    }
    return stored.name();
}

value_name proto_builder::integers(std::span<const std::size_t> values) {
    onnx::TensorProto& stored = add_initializer(onnx::TensorProto::INT64, {values.size()});
    for (const std::size_t value : values) stored.add_int64_data(static_cast<std::int64_t>(value));
    return stored.name();
}

onnx::TensorProto& proto_builder::add_initializer(int type, std::initializer_list<std::size_t> shape) {
    onnx::TensorProto& stored = *target_.add_initializer();
    stored.set_name(fmt::format("constant{}", target_.initializer_size()));
    stored.set_data_type(type);
    for (const std::size_t size : shape) stored.add_dims(static_cast<std::int64_t>(size));
    return stored;
}

}  // namespace netbake::generator::exporting
