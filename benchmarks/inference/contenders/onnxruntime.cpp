// ONNX Runtime on one thread with all its graph optimisations, on the caller's own arrays.

#include <onnxruntime_cxx_api.h>

#include "contender.hpp"

namespace netbake::benchmarks {
namespace {

class graph_builder {
public:
    std::string constant(const double* values, std::vector<std::int64_t> shape) {
        auto tensor = Ort::Value::CreateTensor<scalar>(Ort::AllocatorWithDefaultOptions(), shape.data(), shape.size());
        std::copy_n(values, tensor.GetTensorTypeAndShapeInfo().GetElementCount(),
                    tensor.GetTensorMutableData<scalar>());
        graph_.AddInitializer(next_name(), tensor, false);
        return last_;
    }

    std::string node(const char* type, const std::vector<std::string>& operands,
                     std::vector<Ort::OpAttr> options = {}) {
        next_name();
        Ort::Node added(type, "", last_, operands, {last_}, options);
        graph_.AddNode(added);
        return last_;
    }

    std::string activate(activation kind, const std::string& s) {
        constexpr double half = 0.5;
        if (kind == activation::bipolar) return node("Tanh", {node("Mul", {s, constant(&half, {1})})});
        if (kind == activation::silu) return node("Mul", {s, node("Sigmoid", {s})});
        constexpr std::array types{"Identity", "Tanh", "Sigmoid", "",         "Relu",   "LeakyRelu",
                                   "Elu",      "",     "Gelu",    "Softplus", "Softmax"};
        return node(types[static_cast<std::size_t>(kind)], {s});
    }

    Ort::Model finish() {
        auto given = rows_of("x", inputs), returned = rows_of(last_, outputs);
        graph_.SetInputs(given);
        graph_.SetOutputs(returned);
        Ort::Model model({{"", 20}});
        model.AddGraph(graph_);
        return model;
    }

private:
    const std::string& next_name() { return last_ = std::to_string(++count_); }

    static std::vector<Ort::ValueInfo> rows_of(const std::string& name, std::size_t width) {
        const Ort::TensorTypeAndShapeInfo shape(Ort::TypeToTensorType<scalar>::type,
                                                {-1, static_cast<std::int64_t>(width)});
        std::vector<Ort::ValueInfo> list;
        list.emplace_back(name, Ort::TypeInfo::CreateTensorInfo(shape.GetConst()).GetConst());
        return list;
    }

    Ort::Graph graph_;
    std::string last_;
    int count_ = 0;
};

Ort::Session* session = nullptr;
std::string output_name;

template <std::size_t BlockRows>
void predict_batch(const scalar* x, scalar* y, std::size_t rows) {
    static const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
    static const Ort::RunOptions options;
    for (std::size_t first = 0; first < rows; first += BlockRows) {
        const std::size_t count = std::min(BlockRows, rows - first);
        const auto tensor = [&](scalar* values, std::size_t width) {
            const std::array shape{static_cast<std::int64_t>(count), static_cast<std::int64_t>(width)};
            return Ort::Value::CreateTensor(memory, values + first * width, count * width, shape.data(), 2);
        };
        Ort::Value in = tensor(const_cast<scalar*>(x), inputs), out = tensor(y, outputs);
        const char *const in_name = "x", *const out_name = output_name.c_str();
        session->Run(options, &in_name, &in, 1, &out_name, &out, 1);
    }
}

void predict(const scalar* x, scalar* y) { predict_batch<1>(x, y, 1); }

}  // namespace

void enter(const double* parameters, std::span<const way>* ways) {
    const auto* const environment = new Ort::Env(ORT_LOGGING_LEVEL_FATAL);
    graph_builder builder;
    output_name = "x";
    for (const layer_shape& layer : layers) {
        const auto neurons = static_cast<std::int64_t>(layer.neurons);
        const std::int64_t yes = 1;
        std::vector<Ort::OpAttr> options;
        options.emplace_back("transB", &yes, 1, ORT_OP_ATTR_INT);
        const std::vector operands{output_name,
                                   builder.constant(parameters, {neurons, static_cast<std::int64_t>(layer.inputs)}),
                                   builder.constant(parameters + layer.weight_count(), {neurons})};
        output_name = builder.activate(layer.function, builder.node("Gemm", operands, std::move(options)));
        parameters += layer.parameter_count();
    }
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1).SetInterOpNumThreads(1).SetGraphOptimizationLevel(ORT_ENABLE_ALL);
    try {
        session = new Ort::Session(*environment, builder.finish(), options);
    } catch (const Ort::Exception& failure) {
        if (failure.GetOrtErrorCode() == ORT_NOT_IMPLEMENTED) return;  // some activations have no kernel for double
        throw;
    }
    static constexpr std::array all{by_calls_and_batches<predict, predict_batch<1024>>,
                                    way{.batch = batch<predict_batch<256>>}};
    *ways = all;
}

}  // namespace netbake::benchmarks
