#include "onnx/file.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <onnx/onnx_pb.h>

#include "onnx/limits.hpp"
#include "onnx/stored_tensor.hpp"
#include "support/text.hpp"

namespace netbake::generator::importing {
namespace {

namespace protobuf = google::protobuf;
using ::onnx::AttributeProto;
using ::onnx::FunctionProto;
using ::onnx::ModelProto;
using ::onnx::NodeProto;

/// Two bytes of a file can make a message of hundreds, so the parser is fed only while its memory keeps in step.
struct rationed_bytes : protobuf::io::CopyingInputStream {
    std::string_view bytes;
    const protobuf::Arena& memory;
    std::size_t given = 0;
    bool was_cut = false;

    rationed_bytes(std::string_view all, const protobuf::Arena& arena) : bytes(all), memory(arena) {}

    int Read(void* buffer, int size) override {
        was_cut = memory.SpaceAllocated() > (std::size_t{64} << 20) + 8 * given;
        if (was_cut) return -1;
        const std::size_t count = bytes.copy(static_cast<char*>(buffer), static_cast<std::size_t>(size), given);
        given += count;
        return static_cast<int>(count);
    }
};

const ModelProto& parse_model(std::string_view bytes, protobuf::Arena& memory) {
    if (bytes.empty()) throw error("the file is empty");
    rationed_bytes source(bytes, memory);
    protobuf::io::CopyingInputStreamAdaptor stream(&source, 1 << 16);
    ModelProto& parsed = *ModelProto::default_instance().New(&memory);
    const bool is_whole = parsed.ParseFromZeroCopyStream(&stream);
    if (source.was_cut) throw error("the file has more parts than the limits allow");
    if (!is_whole || !parsed.has_graph() || parsed.opset_import().empty()) {
        throw error("the file is cut off, or is not an ONNX model",
                    bytes.starts_with("version https://git-lfs") ? "it is a pointer to a file; run `git lfs pull`"
                                                                 : "copy the file again, or export the model again");
    }
    return parsed;
}

/// Fields that are younger than the schema that we link: an overload's name, and a function's default attributes.
constexpr int node_overload_field = 8, function_overload_field = 13, function_defaults_field = 11;

std::vector<std::string_view> younger_field(const protobuf::UnknownFieldSet& fields, int number) {
    std::vector<std::string_view> values;
    for (int k = 0; k < fields.field_count(); ++k) {
        const protobuf::UnknownField& field = fields.field(k);
        if (field.number() == number && field.type() == protobuf::UnknownField::TYPE_LENGTH_DELIMITED)
            values.emplace_back(field.length_delimited());
    }
    return values;
}

std::string_view plain_domain(std::string_view domain) { return domain == "ai.onnx" ? "" : domain; }

using function_key = std::tuple<std::string_view, std::string_view, std::vector<std::string_view>>;
using attribute_map = std::map<std::string_view, const AttributeProto*>;
using opset_map = std::map<std::string_view, std::int64_t>;

opset_map opsets_of(const auto& owner) {
    opset_map opsets;
    for (const auto& opset : owner.opset_import()) opsets[plain_domain(opset.domain())] = opset.version();
    return opsets;
}

struct local_function {
    const FunctionProto* body = nullptr;
    opset_map opsets{};
    attribute_map defaults{};
    bool is_running = false;
};

/// The graph, or one call of a function.
struct scope {
    const opset_map& opsets;
    attribute_map attributes{};
    std::map<std::string_view, std::optional<value_id>> values{};
    std::size_t depth = 0;
};

class flattener {
public:
    flattener(model_file& result, const ModelProto& parsed, protobuf::Arena& memory,
              const std::filesystem::path& folder)
        : out_(result),
          parsed_(parsed),
          opsets_(opsets_of(parsed)),
          folder_(*protobuf::Arena::Create<std::filesystem::path>(&memory, folder)) {
        for (const FunctionProto& body : parsed.functions()) define(body, memory);
    }

    void run() {
        scope top{opsets_};
        const ::onnx::GraphProto& source = parsed_.graph();
        for (const auto& stored : source.initializer()) add_initializer(named(stored.name(), top), on_demand(stored));
        for (const auto& stored : source.sparse_initializer()) {
            add_initializer(named(stored.values().name(), top),
                            []() -> tensor { throw error("it is sparse, which is not supported"); });
        }
        for (const auto& input : source.input()) add_input(input, named(input.name(), top));
        for (const NodeProto& node : source.node()) add_node(node, top);
        for (const auto& output : source.output()) out_.outputs.push_back(named(output.name(), top));
        for (const auto& entry : parsed_.metadata_props()) out_.metadata.emplace(entry.key(), entry.value());
    }

private:
    void define(const FunctionProto& body, protobuf::Arena& memory) {
        local_function defined{&body, opsets_of(body)};
        for (const std::string_view bytes : younger_field(body.unknown_fields(), function_defaults_field)) {
            count_connections(1);
            AttributeProto& usual = *AttributeProto::default_instance().New(&memory);
            if (!usual.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
                throw error(fmt::format("the function {} has a damaged attribute", in_quotes(body.name())));
            defined.defaults[usual.name()] = &usual;
        }
        const function_key key{plain_domain(body.domain()), body.name(),
                               younger_field(body.unknown_fields(), function_overload_field)};
        if (!functions_.emplace(key, std::move(defined)).second)
            throw error(fmt::format("the function {} is defined twice", in_quotes(body.name())));
    }

    stored_tensor on_demand(const auto& stored) const {
        return [&stored, &folder = folder_] { return decode(stored, folder); };
    }

    void count_connections(std::size_t count) {
        connections_ += count;
        if (connections_ > max_connections)
            throw error(fmt::format("the model has more than the limit of {} inputs, outputs and attributes of nodes",
                                    max_connections));
    }

    /// An empty name leaves out an optional value.
    std::optional<value_id> find(std::string_view name, scope& within) {
        count_connections(1);
        if (name.empty()) return std::nullopt;
        const auto [place, is_new] = within.values.emplace(name, out_.value_names.size());
        if (is_new) out_.value_names.push_back(name);
        return place->second;
    }

    value_id named(std::string_view name, scope& top) {
        if (name.empty()) throw error("an input, an output or a stored tensor has no name");
        return *find(name, top);
    }

    void add_initializer(value_id id, stored_tensor stored) {
        if (!out_.initializers.emplace(id, std::move(stored)).second)
            throw error(fmt::format("{} is stored twice", in_quotes(out_.value_names[id])));
    }

    void add_input(const ::onnx::ValueInfoProto& declared, value_id id) {
        if (out_.initializers.contains(id)) return;
        const auto& type = declared.type().tensor_type();
        graph_input& input = out_.inputs.emplace_back(graph_input{id, type.elem_type()});
        if (!type.has_shape()) return;
        input.sizes.emplace();
        for (const auto& axis : type.shape().dim()) input.sizes->push_back(axis.dim_value());
    }

    /// Inside a function, an attribute may stand for one of the caller's, and is left out if the caller has none.
    attribute_map attributes_of(const NodeProto& source, const scope& within) {
        attribute_map attributes;
        for (const AttributeProto& given : source.attribute()) {
            count_connections(1);
            const AttributeProto* meant = &given;
            if (!given.ref_attr_name().empty()) {
                const auto passed = within.attributes.find(given.ref_attr_name());
                if (passed == within.attributes.end()) continue;
                meant = passed->second;
            }
            if (!attributes.emplace(given.name(), meant).second) {
                throw error(fmt::format("node {} has the attribute {} twice", in_quotes(source.name()),
                                        in_quotes(given.name())));
            }
        }
        return attributes;
    }

    void add_node(const NodeProto& source, scope& within) {
        if (++nodes_ > max_nodes) throw error(fmt::format("the model has more than the limit of {} nodes", max_nodes));
        operator_node node{source.name(), source.op_type(), plain_domain(source.domain())};
        for (const std::string& name : source.input()) node.inputs.push_back(find(name, within));
        for (const std::string& name : source.output()) node.outputs.push_back(find(name, within));
        attribute_map attributes = attributes_of(source, within);

        const auto called =
            functions_.find({node.domain, node.type, younger_field(source.unknown_fields(), node_overload_field)});
        if (called != functions_.end()) return inline_call(node, called->second, std::move(attributes), within.depth);
        for (const opset_map* opsets : {&opsets_, &within.opsets}) {
            if (opsets->contains(node.domain)) node.opset = opsets->at(node.domain);
        }
        for (const auto& [name, stored] : attributes) node.attributes.emplace(name, on_demand(*stored));
        out_.nodes.push_back(std::move(node));
    }

    void inline_call(const operator_node& caller, local_function& called, attribute_map attributes, std::size_t depth) {
        const FunctionProto& body = *called.body;
        const auto fault = [&](std::string_view why) {
            return error(fmt::format("{}: {}", out_.describe(caller), why));
        };
        if (called.is_running) throw fault("the function calls itself");
        if (depth == max_call_depth) throw fault(fmt::format("functions nest deeper than the limit of {}", depth));
        if (std::ssize(caller.inputs) > body.input_size() || std::ssize(caller.outputs) > body.output_size())
            throw fault("it has more inputs or outputs than its function");
        count_connections(called.defaults.size() + static_cast<std::size_t>(body.input_size() + body.attribute_size()));
        attribute_map unknown = attributes;
        for (const std::string& name : body.attribute()) unknown.erase(name);
        for (const auto& usual : called.defaults) unknown.erase(usual.first), attributes.insert(usual);
        if (!unknown.empty()) throw fault("its function has no attribute " + in_quotes(unknown.begin()->first));

        scope inner{called.opsets, std::move(attributes), {}, depth + 1};
        for (std::size_t k = 0; const std::string& name : body.input())
            inner.values[name] = k < caller.inputs.size() ? caller.inputs[k++] : std::nullopt;
        called.is_running = true;
        for (const NodeProto& node : body.node()) add_node(node, inner);
        called.is_running = false;
        for (int k = 0; const auto& output : caller.outputs)
            out_.nodes.push_back({caller.name, "Identity", "", last_opset, {find(body.output(k++), inner)}, {output}});
    }

    model_file& out_;
    const ModelProto& parsed_;
    const opset_map opsets_;
    const std::filesystem::path& folder_;
    std::map<function_key, local_function> functions_;
    std::size_t nodes_ = 0, connections_ = 0;
};

}  // namespace

std::string model_file::describe(const operator_node& node) const {
    const std::string type = printable(node.type.substr(0, 80));
    if (!node.name.empty() || node.outputs.empty() || !node.outputs.front())
        return fmt::format("node {} ({})", in_quotes(node.name), type);
    return fmt::format("the node that gives {} ({})", in_quotes(value_names[*node.outputs.front()]), type);
}

model_file parse_file(std::string_view bytes, const std::filesystem::path& folder) {
    const auto memory = std::make_shared<protobuf::Arena>();
    model_file result{memory};
    flattener(result, parse_model(bytes, *memory), *memory, folder).run();
    return result;
}

}  // namespace netbake::generator::importing
