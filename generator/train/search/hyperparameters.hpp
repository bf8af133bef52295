// What a search varies, and the steps by which it goes from one design to the next.
#pragma once

#include <compare>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include <netbake/layer_shape.hpp>

namespace netbake::generator {

/// Each step of weight decay makes it this many times as strong.
inline constexpr double weight_decay_ratio = 5;

/// A design: the shape of one run's network, and how it is trained.
struct hyperparameters {
    std::vector<std::size_t> hidden{};  ///< the neurons in each hidden layer
    activation function = activation::tansig;
    int weight_decay_steps = 0;  ///< from the usual strength, up or down
    std::size_t epochs = 50;

    auto operator<=>(const hyperparameters&) const = default;
};

/// One way to change a design, such as widening its layers.
struct search_step {
    /// In the logarithm of the error, so that lower is better. It starts as a guess that orders the first tries, and
    /// is then what the step brought when it was last taken.
    double expected_change;
    std::function<void(hyperparameters&)> change;

    /// The changed design, or nothing if that is outside the range of the search.
    std::optional<hyperparameters> from(hyperparameters design) const;
};

/// Removing single neurons is worth a step only when the aim is the lowest cost.
std::vector<search_step> search_steps(bool varies_activation, bool removes_single_neurons);

}  // namespace netbake::generator
