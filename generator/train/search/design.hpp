#pragma once

/// What a search varies, and the steps that it takes.

#include <compare>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include <netbake/layer_shape.hpp>

namespace netbake::generator {

/// The shape of one run's network, and how it is trained.
struct hyperparameters {
    std::vector<std::size_t> hidden{};
    activation function = activation::tansig;
    int decay_steps = 0;  ///< each makes the weight decay five times as strong
    std::size_t epochs = 50;

    auto operator<=>(const hyperparameters&) const = default;
};

struct design_step {
    double promise;  ///< the change to expect in the logarithm of the error: it orders the first tries
    std::function<void(hyperparameters&)> change;

    /// Nothing if that leaves the range of the search.
    std::optional<hyperparameters> from(hyperparameters start) const;
};

/// Single neurons are worth a step only when the aim is the lowest cost.
std::vector<design_step> design_steps(bool varies_activation, bool trims_neurons);

}  // namespace netbake::generator
