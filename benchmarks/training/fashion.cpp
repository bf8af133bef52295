#include "training/fashion.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <span>
#include <sstream>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "engine/engine.hpp"
#include "support/error.hpp"
#include "support/table.hpp"

namespace netbake::benchmarks {
namespace {

using namespace generator;

// contenders/pytorch_adam.py has the same sizes.
constexpr std::size_t pixel_count = 784;
constexpr std::size_t hidden_count = 128;
constexpr std::size_t class_count = 10;
constexpr std::size_t epoch_count = 10;

constexpr std::array<layer_shape, 2> layers{
    {{pixel_count, hidden_count, activation::relu}, {hidden_count, class_count, activation::softmax}}};

// A file in the IDX format has a 4-byte mark and a 4-byte size for each dimension, and then one byte for each value.
constexpr std::size_t images_header_size = 16;
constexpr std::size_t labels_header_size = 8;
constexpr double brightest_pixel = 255;

/// What a shell command prints.
std::string output_of(const std::string& command) {
    std::FILE* const pipe = ::popen(command.c_str(), "r");
    if (pipe == nullptr) throw error("this failed: " + command);
    std::string text;
    for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) text += static_cast<char>(c);
    if (::pclose(pipe) != 0) throw error("this failed: " + command);
    return text;
}

struct image_set {
    std::vector<double> inputs;   ///< a row of pixels from 0 to 1 for each image
    std::vector<double> targets;  ///< a row for each image, with a 1 at its class

    std::size_t count() const { return targets.size() / class_count; }
};

/// `prefix` is the path up to "-images" and "-labels".
image_set read_images(const std::string& prefix) {
    const std::string pixels = output_of(fmt::format("zcat '{}-images-idx3-ubyte.gz'", prefix));
    const std::string labels = output_of(fmt::format("zcat '{}-labels-idx1-ubyte.gz'", prefix));

    image_set images;
    for (const char pixel : std::string_view(pixels).substr(images_header_size))
        images.inputs.push_back(static_cast<unsigned char>(pixel) / brightest_pixel);
    for (const char label : std::string_view(labels).substr(labels_header_size)) {
        for (std::size_t k = 0; k < class_count; ++k)
            images.targets.push_back(k == static_cast<unsigned char>(label) ? 1 : 0);
    }
    return images;
}

struct race_result {
    double epoch_seconds = HUGE_VAL;  ///< of the fastest epoch
    double accuracy = 0;              ///< the share of the test images that come out right
};

double accuracy_on(const image_set& images, std::span<const double> parameters) {
    std::vector<double> outputs(images.targets.size());
    run_network(layers, parameters, images.inputs, outputs);

    std::size_t right_count = 0;
    for (std::size_t image = 0; image < images.count(); ++image) {
        const std::span scores = std::span(outputs).subspan(image * class_count, class_count);
        const auto chosen = static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
        if (images.targets[image * class_count + chosen] == 1) ++right_count;
    }
    return static_cast<double>(right_count) / static_cast<double>(images.count());
}

race_result train_with_netbake(const image_set& training, const image_set& test) {
    using clock = std::chrono::steady_clock;
    std::vector<double> parameters(count_parameters(layers));
    randomize(layers, {}, 1, parameters);

    race_result result;
    clock::time_point previous_report = clock::now();
    const auto time_epoch = [&](const epoch_report& report, std::span<const double> /*parameters*/) {
        const clock::time_point now = clock::now();
        const double seconds = std::chrono::duration<double>(now - previous_report).count();
        if (report.epoch > 0) result.epoch_seconds = std::min(result.epoch_seconds, seconds);  // 0 is before training
        previous_report = now;
        return true;
    };
    const training_job job{
        layers, adam{}, {.epochs = epoch_count}, {training.inputs.data(), training.targets.data(), training.count()}};
    train_parameters(job, parameters, time_epoch);
    result.accuracy = accuracy_on(test, parameters);
    return result;
}

race_result train_with_pytorch(const std::string& folder, const std::string& python) {
    const std::string command = fmt::format("'{}' '{}/pytorch_adam.py' '{}'", python, NETBAKE_CONTENDERS, folder);
    std::istringstream printed(output_of(command));
    race_result result;
    printed >> result.epoch_seconds >> result.accuracy;
    if (printed.fail()) throw error("this printed no result: " + command);
    return result;
}

void print_result(std::string_view name, const race_result& result) {
    print_row(name, {figure(1000 * result.epoch_seconds), figure(100 * result.accuracy)});
}

}  // namespace

void race_on_fashion_mnist(const std::string& folder, const std::string& python) {
    const image_set training = read_images(folder + "/train");
    const image_set test = read_images(folder + "/t10k");
    print_heading("adam on Fashion-MNIST", {"ms/epoch", "right, %"});
    print_result("tool", train_with_netbake(training, test));
    if (python.empty()) return;

    // A second run of the tool shows whether the machine's speed changed meanwhile.
    print_result("PyTorch", train_with_pytorch(folder, python));
    print_result("tool, again", train_with_netbake(training, test));
}

}  // namespace netbake::benchmarks
