#pragma once

/// Typed networks to and from files. Link with netbake::generator. Every failure throws a std::runtime_error.

#include <algorithm>
#include <filesystem>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include <netbake/layer_shape.hpp>

namespace netbake {

// This must not be called `detail`. The library has a `detail` inside its instruction-set namespace, and a second one
// would merge with that or clash with it, depending on the order of the includes.
namespace typed_file {

struct network_type {
    std::span<const layer_shape> layers;
    bool is_float = false;
};

template <class Network>
inline constexpr network_type type_of{Network::layers, std::is_same_v<typename Network::scalar, float>};

void write_parameters(network_type type, std::vector<double> parameters, const std::filesystem::path& file,
                      const std::string& name);
std::vector<double> read_parameters(network_type type, const std::filesystem::path& file);

}  // namespace typed_file

/// Saves the network (.json) or bakes it into a standalone header (.hpp), in the network's own precision.
/// The header's namespace is `name`, or else the file's stem. On failure an existing file stays as it was.
template <class Network>
void write(const Network& net, const std::filesystem::path& file, const std::string& name = {}) {
    typed_file::write_parameters(typed_file::type_of<Network>, {net.parameters.begin(), net.parameters.end()}, file,
                                 name);
}

/// Loads a model whose layers are those of `Network`. The file's scaling is folded into the first and last layers,
/// so the network takes and returns the user's own units; a file for which that is impossible is refused.
template <class Network>
Network read(const std::filesystem::path& file) {
    Network net{};
    std::ranges::transform(typed_file::read_parameters(typed_file::type_of<Network>, file), net.parameters.begin(),
                           [](double value) { return static_cast<typename Network::scalar>(value); });
    return net;
}

}  // namespace netbake
