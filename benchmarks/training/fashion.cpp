#include "training/fashion.hpp"

#include <cstdio>
#include <sstream>

#include "engine/engine.hpp"
#include "support/error.hpp"
#include "support/table.hpp"
#include "support/timing.hpp"

namespace netbake::benchmarks {
namespace {

using namespace generator;

constexpr std::size_t pixels = 784, labels = 10, epochs = 10;

std::string output_of(const std::string& command) {
    std::FILE* const pipe = popen(command.c_str(), "r");
    std::string text;
    for (int c = 0; pipe != nullptr && (c = std::fgetc(pipe)) != EOF;) text += static_cast<char>(c);
    if (pipe == nullptr || pclose(pipe) != 0) throw error("this failed: " + command);
    return text;
}

struct images {
    std::vector<double> inputs, targets;

    explicit images(const std::string& prefix) {
        for (const char pixel : output_of(fmt::format("zcat '{}-images-idx3-ubyte.gz'", prefix)).substr(16))
            inputs.push_back(static_cast<unsigned char>(pixel) / 255.0);
        for (const char label : output_of(fmt::format("zcat '{}-labels-idx1-ubyte.gz'", prefix)).substr(8)) {
            for (char k = 0; k < static_cast<char>(labels); ++k) targets.push_back(k == label ? 1 : 0);
        }
    }

    std::size_t count() const { return targets.size() / labels; }
};

/// The seconds of the fastest epoch, and the share of the test images that come out right.
std::pair<double, double> train_with_netbake(const images& training, const images& test) {
    const std::array<layer_shape, 2> layers{{{pixels, 128, activation::relu}, {128, labels, activation::softmax}}};
    std::vector<double> parameters(count_parameters(layers)), outputs(test.targets.size());
    randomize(layers, {}, 1, parameters);
    std::chrono::duration<double> fastest = std::chrono::hours(1);
    auto before = std::chrono::steady_clock::now();
    train_parameters(
        {layers, adam{}, {.epochs = epochs}, {training.inputs.data(), training.targets.data(), training.count()}},
        parameters, [&](const epoch_report& state, std::span<const double>) {
            const auto now = std::chrono::steady_clock::now();
            if (state.epoch > 0) fastest = std::min<std::chrono::duration<double>>(fastest, now - before);
            before = now;
            return true;
        });
    run_network(layers, parameters, test.inputs, outputs);
    double right = 0;
    for (auto row = outputs.begin(); row != outputs.end(); row += labels)
        right += test.targets[static_cast<std::size_t>(std::max_element(row, row + labels) - outputs.begin())];
    return {fastest.count(), right / static_cast<double>(test.count())};
}

}  // namespace

void race_on_fashion_mnist(const std::string& folder, const std::string& python) {
    const images training(folder + "/train"), test(folder + "/t10k");
    print_heading("adam on Fashion-MNIST", {"ms/epoch", "right, %"});
    const auto print = [](std::string_view name, std::pair<double, double> result) {
        print_row(name, {figure(1000 * result.first), figure(100 * result.second)});
    };
    print("tool", train_with_netbake(training, test));
    if (python.empty()) return;
    std::pair<double, double> peer;
    std::istringstream(output_of(fmt::format("'{}' '{}/pytorch_adam.py' '{}'", python, NETBAKE_CONTENDERS, folder))) >>
        peer.first >> peer.second;
    print("PyTorch", peer);
    print("tool, again", train_with_netbake(training, test));
}

}  // namespace netbake::benchmarks
