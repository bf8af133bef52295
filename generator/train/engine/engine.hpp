// The library's trainers, for networks that are sized at run time. They run on the best instructions of this processor,
// so their last digits may differ between processors.
//
// Parameters are laid out as in a typed network: layer after layer, the rows of weights and then the biases.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <variant>

#include <netbake/layer_shape.hpp>
#include <netbake/trainers.hpp>

namespace netbake::generator {

using any_trainer = std::variant<online, trainbp, trainbpx, traingd, traingdm, traingda, traingdx, trainrp, trainscg,
                                 trainlm, trainbr, adam>;

/// Row-major samples, already scaled. A softmax output takes targets that are all 0 but one.
struct sample_rows {
    const double* inputs = nullptr;
    const double* targets = nullptr;
    std::size_t count = 0;
    const std::size_t* groups = nullptr;  ///< one for each row, if some must be held out together; see fit/split.hpp
};

/// A thread is worth adding to a run only for this many rows, since its sums must be added to the others'.
inline constexpr std::size_t least_rows_per_thread = 512;

inline constexpr std::size_t most_threads_per_run = 32;

struct training_job {
    std::span<const layer_shape> layers;
    any_trainer trainer;
    stop_rules rules{};
    sample_rows training{};
    sample_rows validation{};  ///< may have no rows
    std::size_t threads = 1;   ///< they never change the result
};

/// Sees the starting state and the state after each epoch. Returning false ends training, as stop_reason::interrupted.
using epoch_observer = std::function<bool(const epoch_report&, std::span<const double> parameters)>;

/// Draws starting weights, the same as a typed network's `random`.
void randomize(std::span<const layer_shape> layers, std::span<const value_range> input_ranges, std::uint64_t seed,
               std::span<double> parameters);

/// The memory that `train_parameters` allocates. It does not depend on the number of rows.
std::size_t training_bytes(std::span<const layer_shape> layers, const any_trainer& trainer, std::size_t threads = 1);

/// The multiply-adds that each row adds to the Gauss-Newton matrix.
std::size_t curvature_cost(std::span<const layer_shape> layers);

/// Whether the trainer works with a softmax output, which needs cross-entropy.
bool trains_on_cross_entropy(const any_trainer& trainer);

/// Trains from `parameters`, and leaves there the weights that the trainer returns. Safe on several threads at once.
training_summary train_parameters(const training_job& job, std::span<double> parameters,
                                  const epoch_observer& observer = {});

/// The outputs of row-major rows. It is much faster than `evaluate`, but its last digits depend on the processor.
void run_network(std::span<const layer_shape> layers, std::span<const double> parameters,
                 std::span<const double> inputs, std::span<double> outputs);

}  // namespace netbake::generator
