/// Files that are damaged, too large or out of scope.

#include <array>

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include "onnx/reader.hpp"
#include "onnx/text_models.hpp"
#include "support/error.hpp"
#include "support/failure.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
namespace fs = std::filesystem;

namespace {

const std::string two_inputs = "(float[N,2] x) => (float[] y) ";
const std::string layer = two_inputs + "<float[2,2] w = {1,2,3,4}> {y = MatMul(x, w)}";

std::string refusal_of(const std::string& bytes, const fs::path& file = "m.onnx") {
    return failure_of([&] { parse_onnx_model(bytes, file); });
}

onnx::TensorProto& weights_of(onnx::ModelProto& file) { return *file.mutable_graph()->mutable_initializer(0); }

/// The bytes of `layer`, with its weights said to be in a side file.
std::string with_side_file(const std::string& location, const std::string& offset = "0") {
    onnx::ModelProto file;
    file.ParseFromString(onnx_bytes(layer));
    weights_of(file).set_data_location(onnx::TensorProto::EXTERNAL);
    for (const auto& [key, value] : {std::pair{"location", location}, {"offset", offset}}) {
        auto& entry = *weights_of(file).add_external_data();
        entry.set_key(key);
        entry.set_value(value);
    }
    return file.SerializeAsString();
}

}  // namespace

TEST_CASE("models that are out of scope are refused by node") {
    for (const auto& [file, node] : {std::pair{"conv", R"("/0/Conv" (Conv))"},
                                     {"lstm", R"("/lstm/LSTM" (LSTM))"},
                                     {"data_dependent_if", R"("node_cond__0" (If))"},
                                     {"runtime_weights", R"("/0/Gemm" (Gemm): its weights)"},
                                     {"random_sampling", R"("/3/RandomNormalLike" (RandomNormalLike))"},
                                     {"random_forest", R"("TreeEnsembleRegressor" (TreeEnsembleRegressor))"}})
        check_says(failure_of([&, name = file] {
                       read_onnx_model(onnx_fixtures / "refused" / (name + std::string(".onnx")));
                   }),
                   node);
}

TEST_CASE("what is not understood, mixes rows or makes no sense is refused") {
    for (const auto& [body, reason] : std::initializer_list<std::pair<const char*, const char*>>{
             {"{y = Relu<slope = 2>(x)}", R"((Relu): the attribute "slope" is not understood)"},
             {"{y = Relu(x, x)}", "input 2 is not understood"},
             {"{y = Clip<min = 0.0>(x)}", R"("min" is not understood in opset 18)"},
             {"{a = Sinh(x) y = Cosh(a)}", R"((Sinh), the node that gives "y" (Cosh))"},
             {"{a, y = Dropout(x)}", "output 2 is not supported"},
             {"{a = Cast<to = 7>(x) y = Cast<to = 1>(a)}", "rounds"},
             {R"({y = ai.onnx.ml.Scaler<offset = ["a"], scale = [1.0]>(x)})", "has strings"},
             {"{y = Softmax<axis = 0>(x)}", "mixes the rows"},
             {"{y = ReduceMean(x)}", "mixes the rows"},
             {"{y = Concat<axis = 0>(x, x)}", "mixes the rows"},
             {"<int64 i = {0}> {y = Gather(x, i)}", "mixes the rows"},
             {"<int64[2] s = {2,-1}> {y = Reshape(x, s)}", "mixes the rows"},
             {"{t = Transpose(x) y = Flatten<axis = 0>(t)}", "mixes the rows"},
             {"{n = Size(x) f = Cast<to = 1>(n) y = Div(x, f)}", "size of the batch"},
             {"<float t = {1}> {g = Greater(x, t) s = Softplus(x) y = Where(g, x, s)}", "condition"},
             {"<float[3] b = {1,2,3}> {y = Add(x, b)}", "[N,2] and [3] do not fit"},
             {"<float z = {0}> {y = Div(x, z)}", "not a finite number"},
             {"{a = Add(x, y) y = Relu(a)}", "cycle"},
             {"{y = Relu(q)}", R"(nothing gives the value "q")"},
             {"{y = Relu(x) y = Tanh(x)}", "defined twice"},
             {R"({y = local.f(x)} <domain: "local"> f (a) => (b) {b = local.f(a)})", "calls itself"},
             {"<float[4000,4000] w = {1}> {y = MatMul(x, w)}", "holds 1 value"},
             {"<float[4294967296,4294967296] w = {1}> {y = MatMul(x, w)}", "limit"},
             {"<int64[2] s = {4000,4000}> {c = ConstantOfShape(s) y = Add(x, c)}", "folding makes more than the limit"},
             {"<int64 a = {0}, int64 b = {9000000000}, int64 c = {1}> {y = Range(a, b, c)}", "limit"},
             {"<int64[2] s = {1,1000000}> {y = Tile(x, s)}", "limit"},
         })
        check_says(refusal_of(onnx_bytes(two_inputs + body)), reason);
    check_says(refusal_of(onnx_bytes(layer, 6)), "opset is 6");
    check_says(refusal_of(onnx_bytes("(float[N,T,2] x) => (float[] y) {y = Relu(x)}")), "several dynamic axes");
    check_says(refusal_of(onnx_bytes(layer, 18, [](auto& m) { weights_of(m).set_raw_data("short"); })), "holds 5");
    check_says(refusal_of(onnx_bytes(layer, 18, [](auto& m) { weights_of(m).set_float_data(1, NAN); })),
               "(MatMul): it has a weight of nan");
}

TEST_CASE("a small file cannot make a large job") {
    // Each function calls the next twice.
    std::string text = two_inputs + "{y = local.f0(x)}";
    for (int k = 0; k < 30; ++k)
        text += fmt::format(R"( <domain: "local"> f{0} (a) => (b) {{c = local.f{1}(a) b = local.f{1}(c)}})", k, k + 1);
    check_says(refusal_of(onnx_bytes(text)), "limit of 20000 nodes");

    // Three bytes are the tag and the length of an empty function.
    std::string empty_functions;
    for (int k = 0; k < 2'000'000; ++k) empty_functions.append("\xca\x01", 3);
    check_says(refusal_of(onnx_bytes(layer) + empty_functions), "more parts than the limits allow");

    const scratch_folder folder;
    fs::resize_file(folder.write("m.onnx", ""), std::size_t{129} << 20);
    check_says(failure_of([&] { read_onnx_model(folder / "m.onnx"); }), "limit of 128.0 MiB");
}

TEST_CASE("a file that is cut off anywhere is refused") {
    check_says(refusal_of(""), "m.onnx: the file is empty");
    const std::string whole = read_text(onnx_fixtures / "cases/legacy_relu/model.onnx");
    for (std::size_t size = 1; size < whole.size(); ++size) check_says(refusal_of(whole.substr(0, size)), "cut off");
}

TEST_CASE("a side file is read only whole, and only from the model's folder") {
    const scratch_folder folder;
    fs::create_directory(folder / "model");
    const std::array<float, 5> numbers{9, 5, 6, 7, 8};
    const std::string bytes(reinterpret_cast<const char*>(numbers.data()), sizeof numbers);
    folder.write("model/w.data", bytes);
    const fs::path outside = folder.write("other.data", bytes);
    const fs::path file = folder / "model/m.onnx";
    fs::create_symlink(outside, folder / "model/link.data");

    CHECK(evaluate(parse_onnx_model(with_side_file("w.data", "4"), file).translated.network, std::vector{1.0, 0.0}) ==
          std::vector{5.0, 6.0});
    check_says(refusal_of(with_side_file("none.data"), file), R"("none.data", which is missing)");
    check_says(refusal_of(with_side_file("w.data", "8"), file), R"("w.data", which has 20 bytes)");
    check_says(refusal_of(with_side_file("w.data", "18446744073709551615"), file), "which has 20 bytes");
    for (const std::string& name : {std::string("../other.data"), outside.string(), std::string("link.data")})
        check_says(refusal_of(with_side_file(name), file), "outside the model's folder");
}
