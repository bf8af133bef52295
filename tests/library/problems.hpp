#pragma once

/// Networks and samples that several of the library's tests share.

#include <algorithm>
#include <array>
#include <cmath>
#include <netbake/netbake.hpp>
#include <random>
#include <span>
#include <vector>

namespace netbake::testing {

using gate = network<double, input<2>, dense<4, tansig>, dense<1, logsig>>;
inline constexpr std::array<gate::sample, 4> xor_table{{{{0, 0}, {0}}, {{0, 1}, {1}}, {{1, 0}, {1}}, {{1, 1}, {0}}}};

template <class Network>
inline constexpr bool classifies = Network::layers.back().function == activation::softmax;

/// Inputs from -1 to 1. A classifier's label is its largest leading input; other targets are noise.
template <class Network>
std::vector<typename Network::sample> random_samples(std::size_t count) {
    std::mt19937 random(7);
    std::uniform_real_distribution<typename Network::scalar> draw(-1, 1);
    std::vector<typename Network::sample> samples(count);
    for (auto& [x, target] : samples) {
        for (auto& value : x) value = draw(random);
        if constexpr (classifies<Network>) {
            static_assert(Network::output_count <= Network::input_count);
            const auto label = std::max_element(x.begin(), x.begin() + target.size()) - x.begin();
            target[static_cast<std::size_t>(label)] = 1;
        } else {
            for (auto& value : target) value = draw(random);
        }
    }
    return samples;
}

/// The largest difference between two lists, or NaN if either holds one.
constexpr double distance(const auto& a, const auto& b) {
    double largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const auto gap = static_cast<double>(a[i] < b[i] ? b[i] - a[i] : a[i] - b[i]);
        if (gap != gap) return gap;  // std::isnan is not constexpr
        largest = std::max(largest, gap);
    }
    return largest;
}

/// The activations as the standard library computes them, in long double.
inline long double exact(activation kind, long double s) {
    switch (kind) {
    case activation::tansig: return std::tanh(s);
    case activation::logsig: return 1 / (1 + std::exp(-s));
    case activation::bipolar: return std::tanh(s / 2);
    case activation::relu: return std::max(s, 0.0L);
    case activation::leaky_relu: return s < 0 ? s / 100 : s;
    case activation::elu: return s > 0 ? s : std::expm1(s);
    case activation::silu: return s / (1 + std::exp(-s));
    case activation::gelu: return s * std::erfc(-s / std::sqrt(2.0L)) / 2;
    case activation::softplus: return std::max(s, 0.0L) + std::log1p(std::exp(-std::abs(s)));
    default: return s;
    }
}

using exact_values = std::vector<long double>;

/// A forward pass that shares no arithmetic with the library.
inline exact_values exact_outputs(std::span<const layer_shape> layers, const exact_values& parameters, exact_values x) {
    const long double* w = parameters.data();
    for (const layer_shape layer : layers) {
        exact_values y(layer.neurons);
        long double total = 0;
        for (std::size_t n = 0; n < layer.neurons; ++n) {
            long double s = layer.has_bias ? w[layer.weight_count() + n] : 0;
            for (std::size_t i = 0; i < layer.inputs; ++i) s += w[n * layer.inputs + i] * x[i];
            y[n] = layer.function == activation::softmax ? std::exp(s) : exact(layer.function, s);
            total += y[n];
        }
        if (layer.function == activation::softmax) {
            for (long double& value : y) value /= total;
        }
        x = y;
        w += layer.parameter_count();
    }
    return x;
}

exact_values widened(const auto& numbers) { return exact_values(numbers.begin(), numbers.end()); }

}  // namespace netbake::testing
