#include "onnx/file.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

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

/// Feeds the parser only while its memory keeps in step with the bytes that it has been given. Two bytes of a file can
/// make a message of hundreds.
class memory_limited_input : public protobuf::io::CopyingInputStream {
public:
    memory_limited_input(std::string_view bytes, const protobuf::Arena& memory) : bytes_(bytes), memory_(memory) {}

    int Read(void* buffer, int size) override {
        met_limit_ = memory_.SpaceAllocated() > free_memory + memory_per_byte * given_;
        if (met_limit_) return -1;
        const std::size_t count = bytes_.copy(static_cast<char*>(buffer), static_cast<std::size_t>(size), given_);
        given_ += count;
        return static_cast<int>(count);
    }

    bool met_limit() const { return met_limit_; }

    /// The memory is checked again after this many bytes.
    static constexpr int block_size = 1 << 16;

private:
    static constexpr std::size_t free_memory = std::size_t{64} << 20;
    static constexpr std::size_t memory_per_byte = 8;  ///< a small int64 takes one byte in the file

    std::string_view bytes_;
    const protobuf::Arena& memory_;
    std::size_t given_ = 0;
    bool met_limit_ = false;
};

const ModelProto& parse_model(std::string_view bytes, protobuf::Arena& memory) {
    if (bytes.empty()) throw error("the file is empty");
    memory_limited_input source(bytes, memory);
    protobuf::io::CopyingInputStreamAdaptor stream(&source, memory_limited_input::block_size);
    ModelProto& parsed = *ModelProto::default_instance().New(&memory);
    const bool is_whole = parsed.ParseFromZeroCopyStream(&stream);
    if (source.met_limit()) throw error("the file has more parts than the limits allow");
    if (!is_whole || !parsed.has_graph() || parsed.opset_import().empty()) {
        const bool is_pointer = bytes.starts_with("version https://git-lfs");
        throw error("the file is cut off, or is not an ONNX model",
                    is_pointer ? "it is a pointer to a file; run `git lfs pull`"
                               : "copy the file again, or export the model again");
    }
    return parsed;
}

// Fields of onnx.proto that are newer than the schema that we link, by their numbers.
constexpr int node_overload_field = 8;
constexpr int function_overload_field = 13;
constexpr int function_defaults_field = 11;

/// The bytes of each occurrence of such a field.
std::vector<std::string_view> newer_field(const protobuf::UnknownFieldSet& fields, int number) {
    std::vector<std::string_view> values;
    for (int k = 0; k < fields.field_count(); ++k) {
        const protobuf::UnknownField& field = fields.field(k);
        if (field.number() == number && field.type() == protobuf::UnknownField::TYPE_LENGTH_DELIMITED)
            values.emplace_back(field.length_delimited());
    }
    return values;
}

/// The default domain has two spellings.
std::string_view plain_domain(std::string_view domain) { return domain == "ai.onnx" ? "" : domain; }

/// A function is known by its domain, its name and the name of its overload.
using function_key = std::tuple<std::string_view, std::string_view, std::vector<std::string_view>>;
using attribute_map = std::map<std::string_view, const AttributeProto*>;
using opset_map = std::map<std::string_view, std::int64_t>;

/// The version of each domain that a model or a function uses.
opset_map opsets_of(const auto& owner) {
    opset_map opsets;
    for (const auto& opset : owner.opset_import()) opsets[plain_domain(opset.domain())] = opset.version();
    return opsets;
}

struct local_function {
    const FunctionProto* body = nullptr;
    opset_map opsets{};
    attribute_map defaults{};
    bool is_being_inlined = false;
};

/// The graph, or one call of a function.
struct scope {
    const opset_map& opsets;
    attribute_map attributes{};  ///< those that the call gives
    std::map<std::string_view, std::optional<value_id>> values{};
    std::size_t depth = 0;
};

/// Fills a `parsed_file`, and puts the nodes of a function in the place of each call to it.
class flattener {
public:
    flattener(parsed_file& result, const ModelProto& parsed, protobuf::Arena& memory,
              const std::filesystem::path& folder)
        : result_(result),
          parsed_(parsed),
          opsets_(opsets_of(parsed)),
          folder_(*protobuf::Arena::Create<std::filesystem::path>(&memory, folder)) {
        for (const FunctionProto& body : parsed.functions()) define_function(body, memory);
    }

    void run() {
        scope top{opsets_};
        const ::onnx::GraphProto& source = parsed_.graph();
        for (const auto& stored : source.initializer())
            add_initializer(required_value(stored.name(), top), on_demand(stored));
        for (const auto& stored : source.sparse_initializer()) {
            add_initializer(required_value(stored.values().name(), top),
                            []() -> tensor { throw error("it is sparse, which is not supported"); });
        }
        for (const auto& input : source.input()) add_input(input, required_value(input.name(), top));
        for (const NodeProto& node : source.node()) add_node(node, top);
        for (const auto& output : source.output()) result_.outputs.push_back(required_value(output.name(), top));
        for (const auto& entry : parsed_.metadata_props()) result_.metadata.emplace(entry.key(), entry.value());
    }

private:
    void define_function(const FunctionProto& body, protobuf::Arena& memory) {
        local_function defined{&body, opsets_of(body)};
        for (const std::string_view bytes : newer_field(body.unknown_fields(), function_defaults_field)) {
            count_connections(1);
            AttributeProto& given = *AttributeProto::default_instance().New(&memory);
            if (!given.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
                throw error(fmt::format("the function {} has a damaged attribute", in_quotes(body.name())));
            defined.defaults[given.name()] = &given;
        }
        const function_key key{plain_domain(body.domain()), body.name(),
                               newer_field(body.unknown_fields(), function_overload_field)};
        if (!functions_.emplace(key, std::move(defined)).second)
            throw error(fmt::format("the function {} is defined twice", in_quotes(body.name())));
    }

    /// The stored tensor and the folder are both in the arena, which lives as long as the parsed file.
    stored_tensor on_demand(const auto& stored) const {
        return [&stored, &folder = folder_] { return decode(stored, folder); };
    }

    void count_connections(std::size_t count) {
        connections_ += count;
        if (connections_ > max_connections)
            throw error(fmt::format("the model has more than the limit of {} inputs, outputs and attributes of nodes",
                                    max_connections));
    }

    /// Numbers a value when its name is first met. An empty name leaves out an optional value.
    std::optional<value_id> optional_value(std::string_view name, scope& within) {
        count_connections(1);
        if (name.empty()) return std::nullopt;
        const auto [place, is_new] = within.values.emplace(name, result_.value_names.size());
        if (is_new) result_.value_names.push_back(name);
        return place->second;
    }

    value_id required_value(std::string_view name, scope& top) {
        if (name.empty()) throw error("an input, an output or a stored tensor has no name");
        return *optional_value(name, top);
    }

    void add_initializer(value_id id, stored_tensor stored) {
        if (!result_.initializers.emplace(id, std::move(stored)).second)
            throw error(fmt::format("{} is stored twice", in_quotes(result_.value_names[id])));
    }

    void add_input(const ::onnx::ValueInfoProto& declared, value_id id) {
        // Old files list their weights among the inputs too.
        if (result_.initializers.contains(id)) return;
        const auto& type = declared.type().tensor_type();
        graph_input& input = result_.inputs.emplace_back(graph_input{id, type.elem_type()});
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
        ++nodes_;
        if (nodes_ > max_nodes) throw error(fmt::format("the model has more than the limit of {} nodes", max_nodes));
        operator_node node{source.name(), source.op_type(), plain_domain(source.domain())};
        for (const std::string& name : source.input()) node.inputs.push_back(optional_value(name, within));
        for (const std::string& name : source.output()) node.outputs.push_back(optional_value(name, within));
        attribute_map attributes = attributes_of(source, within);

        const auto called =
            functions_.find({node.domain, node.type, newer_field(source.unknown_fields(), node_overload_field)});
        if (called != functions_.end()) {
            inline_call(node, called->second, std::move(attributes), within.depth);
            return;
        }

        // A function's own opsets take precedence over the model's.
        for (const opset_map* opsets : {&opsets_, &within.opsets}) {
            if (opsets->contains(node.domain)) node.opset = opsets->at(node.domain);
        }
        for (const auto& [name, stored] : attributes) node.attributes.emplace(name, on_demand(*stored));
        result_.nodes.push_back(std::move(node));
    }

    void check_call(const operator_node& caller, const local_function& called, attribute_map given, std::size_t depth) {
        const FunctionProto& body = *called.body;
        const auto fault = [&](std::string_view why) {
            return error(fmt::format("{}: {}", result_.describe(caller), why));
        };
        if (called.is_being_inlined) throw fault("the function calls itself");
        if (depth == max_call_depth) throw fault(fmt::format("functions nest deeper than the limit of {}", depth));
        if (std::ssize(caller.inputs) > body.input_size() || std::ssize(caller.outputs) > body.output_size())
            throw fault("it has more inputs or outputs than its function");
        count_connections(called.defaults.size() + static_cast<std::size_t>(body.input_size() + body.attribute_size()));

        for (const std::string& name : body.attribute()) given.erase(name);
        for (const auto& with_default : called.defaults) given.erase(with_default.first);
        if (!given.empty()) throw fault("its function has no attribute " + in_quotes(given.begin()->first));
    }

    void inline_call(const operator_node& caller, local_function& called, attribute_map attributes, std::size_t depth) {
        check_call(caller, called, attributes, depth);
        const FunctionProto& body = *called.body;
        attributes.insert(called.defaults.begin(), called.defaults.end());
        scope inner{called.opsets, std::move(attributes), {}, depth + 1};
        for (int k = 0; k < body.input_size(); ++k) {
            const bool is_given = k < std::ssize(caller.inputs);
            inner.values[body.input(k)] = is_given ? caller.inputs[static_cast<std::size_t>(k)] : std::nullopt;
        }

        called.is_being_inlined = true;
        for (const NodeProto& node : body.node()) add_node(node, inner);
        called.is_being_inlined = false;

        // An Identity hands each result to the caller's value, which already has a number of its own.
        for (std::size_t k = 0; k < caller.outputs.size(); ++k) {
            const std::optional<value_id> given = optional_value(body.output(static_cast<int>(k)), inner);
            result_.nodes.push_back({caller.name, "Identity", "", last_opset, {given}, {caller.outputs[k]}});
        }
    }

    parsed_file& result_;
    const ModelProto& parsed_;
    const opset_map opsets_;
    const std::filesystem::path& folder_;
    std::map<function_key, local_function> functions_;
    std::size_t nodes_ = 0;
    std::size_t connections_ = 0;
};

}  // namespace

std::string parsed_file::describe(const operator_node& node) const {
    constexpr std::size_t longest_type = 80;  // a damaged file must not swamp the message
    const std::string type = printable(node.type.substr(0, longest_type));
    if (!node.name.empty() || node.outputs.empty() || !node.outputs.front())
        return fmt::format("node {} ({})", in_quotes(node.name), type);
    return fmt::format("the node that gives {} ({})", in_quotes(value_names[*node.outputs.front()]), type);
}

parsed_file parse_file(std::string_view bytes, const std::filesystem::path& folder) {
    const auto memory = std::make_shared<protobuf::Arena>();
    parsed_file result{memory};
    flattener(result, parse_model(bytes, *memory), *memory, folder).run();
    return result;
}

}  // namespace netbake::generator::importing
