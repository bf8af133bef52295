#pragma once

/// `write` and `read`: typed networks to and from files. Link with netbake::generator. Every failure throws a
/// std::runtime_error.
///
/// The templates here only turn a network into plain lists of doubles and back. The compiled part then serves every
/// shape, and callers that were built for any instruction set.

#include <algorithm>
#include <filesystem>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <netbake/affine_map.hpp>
#include <netbake/layer_shape.hpp>

namespace netbake {

// This must not be called `detail`. The library has a `detail` inside its instruction-set namespace, and a second one
// would merge with that or clash with it, depending on the order of the includes.
namespace typed_file {

template <class Network>
concept carries_scaling = requires(Network net) { net.input_scaling; };

/// What a network's type says about it.
struct network_type {
    std::span<const layer_shape> layers;
    bool is_float = false;
    bool is_scaled = false;
};

template <class Network>
inline constexpr network_type type_of{.layers = Network::layers,
                                      .is_float = std::is_same_v<typename Network::scalar, float>,
                                      .is_scaled = carries_scaling<Network>};

/// What a network's value holds. A plain network has only parameters.
struct network_value {
    std::vector<double> parameters{};
    std::vector<affine_map> input_scaling{};
    std::vector<affine_map> output_scaling{};
    std::vector<value_range> input_ranges{};  ///< empty where they are unknown
};

void write_network(network_type type, network_value value, const std::filesystem::path& file, const std::string& name);

/// Each list of the result has the length that the type needs, and its numbers fit the type's precision.
network_value read_network(network_type type, const std::filesystem::path& file);

}  // namespace typed_file

/// Saves the network (.json) or bakes it into a standalone header (.hpp), in the network's own precision. The file
/// computes what `net(x)` does, so it has a scaling and input ranges only if `net` is a `scaled_network`.
/// The header's namespace is `name`, or else the file's stem. On failure an existing file stays as it was.
template <class Network>
void write(const Network& net, const std::filesystem::path& file, const std::string& name = {}) {
    typed_file::network_value value;
    value.parameters.assign(net.parameters.begin(), net.parameters.end());
    if constexpr (typed_file::carries_scaling<Network>) {
        value.input_scaling.assign(net.input_scaling.begin(), net.input_scaling.end());
        value.output_scaling.assign(net.output_scaling.begin(), net.output_scaling.end());
        if (net.input_ranges) value.input_ranges.assign(net.input_ranges->begin(), net.input_ranges->end());
    }
    typed_file::write_network(typed_file::type_of<Network>, std::move(value), file, name);
}

/// Loads a model whose layers are those of `Network`. The result takes and gives the same units as the model.
/// A `scaled_network` keeps the file's scaling and input ranges as they are. A plain network gets the scaling folded
/// into its first and last layers, and a file for which that would change the results is refused.
template <class Network>
Network read(const std::filesystem::path& file) {
    const typed_file::network_value value = typed_file::read_network(typed_file::type_of<Network>, file);
    Network net{};
    std::ranges::transform(value.parameters, net.parameters.begin(),
                           [](double parameter) { return static_cast<typename Network::scalar>(parameter); });
    if constexpr (typed_file::carries_scaling<Network>) {
        std::ranges::copy(value.input_scaling, net.input_scaling.begin());
        std::ranges::copy(value.output_scaling, net.output_scaling.begin());
        if (!value.input_ranges.empty()) std::ranges::copy(value.input_ranges, net.input_ranges.emplace().begin());
    }
    return net;
}

}  // namespace netbake
