#pragma once

/// The library's trainers and kernels for networks sized at run time, on the best instructions of this processor.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <variant>
#include <vector>

#include <netbake/layer_shape.hpp>
#include <netbake/trainers.hpp>

#include "model/precision.hpp"

namespace netbake::generator {

using any_trainer = std::variant<online, trainbp, trainbpx, traingd, traingdm, traingda, traingdx, trainrp, trainscg,
                                 trainlm, trainbr, adam>;

/// Row-major samples, already scaled. A softmax output takes targets that are all 0 but one.
struct sample_rows {
    const double* inputs = nullptr;
    const double* targets = nullptr;
    std::size_t count = 0;
};

struct training_job {
    std::span<const layer_shape> layers;
    any_trainer trainer;
    stop_rules rules{};
    sample_rows training{};
    sample_rows validation{};
    std::size_t threads = 1;  ///< they never change the result
};

/// Sees every state and its parameters. Returning false ends training, as stop_reason::interrupted.
using epoch_observer = std::function<bool(const epoch_report&, std::span<const double> parameters)>;

/// Nguyen-Widrow starting weights, the same as a typed network's `random`.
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

/// Long tables are run in parts of this many rows, so that the values between layers take little memory.
inline constexpr std::size_t rows_at_once = 1024;

/// One layer's outputs for row-major rows. The bias may be null.
std::vector<double> run_layer(layer_shape layer, const double* weights, const double* bias,
                              std::span<const double> inputs, precision number_type = precision::f64);

/// The outputs of row-major rows.
void run_network(std::span<const layer_shape> layers, std::span<const double> parameters,
                 std::span<const double> inputs, std::span<double> outputs);

}  // namespace netbake::generator
