#include <cmath>
#include <cstring>
#include <limits>
#include <netbake/generator.hpp>
#include <netbake/netbake.hpp>

#include "emit/program.hpp"
#include "emit/trial.hpp"
#include "formats/formats.hpp"
#include "formats/names.hpp"
#include "support/reference.hpp"
#include "tool/session.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using netbake::activation;

namespace {

using numbers = std::vector<double>;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double largest_float = std::numeric_limits<float>::max();

/// Enough for each size of block in `predict_batch`, and some rows left over.
constexpr std::size_t batch_rows = 64 + 16 + 8 + 4 + 3;

numbers repeated(const numbers& values, std::size_t count) {
    numbers longer(count);
    for (std::size_t k = 0; k < count; ++k) longer[k] = values[k % values.size()];
    return longer;
}

/// Headers that are compiled into one program, with the outputs expected of each.
class collection : public session {
public:
    /// Takes the header NAME.hpp. The rows are repeated to fill a batch, and the first few also run at compile time.
    void expect(const std::string& name, std::size_t width, const numbers& x, const numbers& y, double tolerance,
                std::size_t constant_rows = 1) {
        const std::size_t outputs = y.size() / (x.size() / width);
        const numbers batch = repeated(x, batch_rows * width);
        write(name + ".in", {reinterpret_cast<const char*>(batch.data()), batch.size() * sizeof(double)});
        includes_ += fmt::format("#include \"{}.hpp\"\n", name);
        calls_ += fmt::format("RUN({}, {}", name, batch_rows);
        for (std::size_t k = 0; k < constant_rows * width; ++k) {
            if (k % width == 0) calls_ += fmt::format(", {}::predict({{", name);
            const std::string literal =
                std::isinf(x[k]) ? fmt::format("{} * __builtin_inf()", x[k] < 0 ? -1 : 1) : fmt::format("{:a}", x[k]);
            calls_ += fmt::format("{}::scalar({}){}", name, literal, (k + 1) % width == 0 ? "})" : ", ");
        }
        calls_ += ")\n";
        expected_.push_back({name + ".constexpr", repeated(y, constant_rows * outputs), tolerance});
        for (const char* call : {".predict", ".predict_batch"})
            expected_.push_back({name + call, repeated(y, batch_rows * outputs), tolerance});
    }

    void bake(const std::string& name, const graph& network, precision number_type = precision::f32) const {
        save({network}, path() / (name + ".hpp"), {.number_type = number_type});
    }

    /// Expects the reference's outputs on random rows, of which two hold a NaN.
    void expect_reference(const std::string& name, const model& source, double tolerance) {
        const std::size_t width = source.network.input_count();
        numbers x = draw_inputs(source, batch_rows, 7);
        std::ranges::transform(x, x.begin(), rounded_to_float);
        x[5 * width] = x[(batch_rows - 1) * width - 1] = std::nan("");
        expect(name, width, x, reference_outputs(source.network, x), tolerance);
    }

    void add(const std::string& name, const graph& network, precision number_type = precision::f32) {
        bake(name, network, number_type);
        expect_reference(name, {network}, number_type == precision::f32 ? 1e-5 : 1e-13);
    }

    void check(const std::string& compiler, const std::string& flags) const {
        const command_result program = compile_and_run(
            *this, fmt::format("{}#include \"driver.hpp.in\"\nint main() {{\n{}}}\n", includes_, calls_),
            fmt::format("-std=c++17 {} {} -I{}", strict_warnings, flags,
                        shell_word(NETBAKE_SOURCE_DIR "/tests/emitted")),
            compiler);
        INFO(compiler, " ", flags, "\n", program.err.substr(0, 3000));
        REQUIRE(program.succeeded());
        for (const auto& [file, values, tolerance] : expected_) {
            const std::string bytes = read(file), shown = file;
            numbers got(bytes.size() / sizeof(double));
            std::memcpy(got.data(), bytes.data(), bytes.size());
            INFO(shown);
            CHECK(largest_difference(got, values) <= tolerance);
        }
    }

private:
    struct expectation {
        std::string file;
        numbers values;
        double tolerance;
    };

    std::string includes_, calls_;
    std::vector<expectation> expected_;
};

graph identity_into(activation function, std::size_t width = 1) {
    numbers weights(width * width);
    for (std::size_t n = 0; n < width; ++n) weights[n * width + n] = 1;
    graph network(width);
    network.append(dense_op{weights, {}, function}, width);
    return network;
}

/// Widths that fill no vector, in both precisions and both kinds of batch.
void add_awkward_shapes(collection& headers) {
    using enum activation;
    const graph narrow = with_random_layers(graph(3), {{7, tansig}, {17, relu, false}, {9, logsig}, {1}});
    const graph wide = with_random_layers(graph(9), {{163, bipolar}, {3, elu}, {17, softmax}});
    REQUIRE(lower(narrow, precision::f32).by_columns);
    REQUIRE_FALSE(lower(wide, precision::f32).by_columns);
    headers.add("narrow", narrow);
    headers.add("wide", wide);
    headers.add("narrow_double", with_random_layers(graph(7), {{9, tansig}, {3, softmax}}), precision::f64);
    headers.add("wide_double", with_random_layers(graph(67), {{17, gelu}, {1, softplus}}), precision::f64);
}

void add_activations(collection& headers, const numbers& x) {
    for (const auto& [word, function] : std::span(activation_names).first(10)) {
        const std::string name = fmt::format("only_{}", word);
        headers.bake(name, identity_into(function));
        headers.expect(name, 1, x, reference_outputs(identity_into(function), x), 1e-6, x.size());
    }
    headers.bake("shares", identity_into(activation::softmax, 3));
    headers.expect("shares", 3, {1000, 1001, 1002, -1002, -1001, -1000}, repeated({0.090031, 0.244728, 0.665241}, 6),
                   1e-6, 2);
}

bool has_avx2() { return run({}, "grep -qw avx2 /proc/cpuinfo && grep -qw fma /proc/cpuinfo").succeeded(); }

}  // namespace

TEST_CASE("every call matches the reference on unaligned arrays, and a NaN stays in its row") {
    collection headers;
    add_awkward_shapes(headers);
    headers.check("g++", "-O0 -fsanitize=address,undefined -fno-sanitize-recover=all");
    headers.check("g++", "-O3 -march=native");
    headers.check("g++", "-O1 -DNETBAKE_NO_SIMD");
    headers.check("clang++-19", "-O2");
}

TEST_CASE("Clang's AVX2 code matches the reference" * doctest::skip(!has_avx2())) {
    collection headers;
    add_awkward_shapes(headers);
    headers.check("clang++-19", "-O2 -mavx2 -mfma");
}

TEST_CASE("activations reach their limits, and softmax takes large inputs") {
    collection headers;
    numbers x{0.5, 0, -3, 1e10, -1e10, largest_float, -largest_float};
    SUBCASE("with infinities") {
        x.insert(x.end(), {infinity, -infinity});
        add_activations(headers, x);
        headers.check("g++", "-O1");
    }
    SUBCASE("under -ffast-math") {
        add_activations(headers, x);
        headers.check("g++", "-O2 -ffast-math -march=native");
        headers.check("clang++-19", "-O2 -ffast-math");
    }
}

TEST_CASE("headers from the tool and from write work in the user's units") {
    collection headers;
    headers.succeed("netbake train pump.csv --epochs 20 --restarts 1 -o pump.json -o pump.hpp");
    headers.expect_reference("pump", load_model(headers / "pump.json"), 1e-4);

    using gate = netbake::network<double, netbake::input<2>, netbake::dense<4, netbake::tansig>,
                                  netbake::dense<1, netbake::logsig, netbake::no_bias>>;
    for (const char* file : {"gate.hpp", "gate.json"}) netbake::write(gate::random(1), headers / file);
    headers.expect_reference("gate", load_model(headers / "gate.json"), 1e-13);

    headers.bake("last_layer", identity_into(activation::tansig));
    headers.expect("last_layer", 1, {0.5}, {0.462117}, 1e-6);

    for (const double low : {0, 736787}) {
        graph network(1);
        network.append(affine_op{{low}, {0.2}, {-1}}, 1);
        network.append(dense_op{{1}, {}}, 1);
        network.append(affine_op{{-1}, {50}, {100}}, 1);
        const std::string name = fmt::format("from_{}", low);
        headers.bake(name, network);
        headers.expect(name, 1, {low + 2.5, low + 7.0625}, {125, 170.625}, 2e-7);
    }
    headers.check("g++", "-O2");
    headers.check("clang++-19", "-O0");
}
