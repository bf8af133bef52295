#include "inference/limit.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include <unistd.h>

namespace netbake::benchmarks {
namespace {

using namespace generator;

/// The multiplications and divisions in netbake's formula for an activation, and the longest chain among them.
struct formula_cost {
    double in_float = 0, in_double = 0, chain = 0;
};

formula_cost cost_of(activation kind) {
    switch (kind) {
    case activation::purelin:
    case activation::relu: return {};
    case activation::leaky_relu: return {1, 1, 1};
    case activation::tansig: return {11, 15, 6};
    case activation::bipolar: return {12, 14, 8};
    case activation::logsig: return {9, 11, 8};
    case activation::elu: return {10, 12, 8};
    case activation::silu:
    case activation::softmax: return {10, 12, 9};
    case activation::gelu: return {23, 35, 11};
    case activation::softplus: return {16, 24, 14};
    default: return {};  // not counted, which still gives a lower bound
    }
}

/// The share of a layer's inputs that are not zero. The others need no weight read or multiplied.
double share_needed(const network_case& subject, const graph& network, std::size_t layer) {
    if (layer == 0 || subject.stack.layers[layer - 1].function != activation::relu) return 1;
    const std::vector<double> values = evaluate_node(network, layer, subject.inputs);
    return 1 - static_cast<double>(std::ranges::count(values, 0.0)) / static_cast<double>(values.size());
}

/// A size that sits well inside the nearest cache to hold most of these bytes.
std::size_t probe_size(std::size_t bytes) {
    const auto first = static_cast<std::size_t>(std::max(sysconf(_SC_LEVEL1_DCACHE_SIZE), 32768L));
    const auto second = static_cast<std::size_t>(std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 262144L));
    return bytes <= first * 5 / 4 ? first / 2 : bytes <= second * 5 / 4 ? second / 8 : bytes;
}

}  // namespace

hardware_limit::hardware_limit(const network_case& subject, const usage& use, std::size_t number_bytes,
                               const hardware_probes& available)
    : probes_(available) {
    const graph network = to_graph(subject.stack);
    for (std::size_t k = 0; k < subject.stack.layers.size(); ++k) {
        const layer_shape layer = subject.stack.layers[k];
        const formula_cost formula = cost_of(layer.function);
        const double weights = share_needed(subject, network, k) * static_cast<double>(layer.weight_count());
        multiply_adds_ +=
            weights + static_cast<double>(layer.neurons) * (number_bytes == 4 ? formula.in_float : formula.in_double);
        bytes_ += weights * static_cast<double>(number_bytes);
        if (use.function != &way::dependent_calls) continue;
        chained_multiply_adds_ += 1 + formula.chain;
        chained_additions_ += std::ceil(std::log2(layer.inputs));
    }
    footprint_ = probe_size(static_cast<std::size_t>(bytes_));
    memory_.resize(footprint_ + 64, std::byte{1});
    if (use.function == &way::batch) bytes_ /= static_cast<double>(use.rows_at_once);
}

std::vector<std::function<void()>> hardware_limit::works() {
    std::vector<std::function<void()>> all;
    for (const auto probe : {probes_.multiply_adds, probes_.chained_multiply_adds, probes_.chained_additions})
        all.emplace_back([&amount = amounts_[all.size()], probe] { amount = probe(); });
    void* start = memory_.data();
    std::size_t room = memory_.size();
    std::align(64, footprint_, start, room);
    for (const auto probe : probes_.reads)
        all.emplace_back([&amount = amounts_[all.size()], probe, start, this] { amount = probe(start, footprint_); });
    return all;
}

double hardware_limit::seconds(std::span<const double> work_seconds) const {
    const auto each = [&](std::size_t k) { return work_seconds[k] / static_cast<double>(amounts_[k]); };
    return std::max({multiply_adds_ * each(0), chained_multiply_adds_ * each(1) + chained_additions_ * each(2),
                     bytes_ * std::min({each(3), each(4), each(5)})});
}

}  // namespace netbake::benchmarks
