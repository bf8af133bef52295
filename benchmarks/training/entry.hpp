#pragma once

/// What the training benchmark and a contender know of each other.
///
/// A contender is one source file, which is compiled for each shape of network into a shared library. It defines
/// `run_request`, and includes nothing of the generator.

#include <cstddef>

namespace netbake::benchmarks {

/// The kinds of training that are compared. Each contender uses its own trainer of that kind.
enum class method {
    levenberg_marquardt,
    rprop,   ///< one step for each epoch, from the gradient over all rows
    online,  ///< one step of gradient descent for each row
};

/// Hidden layers are tansig, and the last is linear. Parameters lie layer after layer: rows of weights, then biases.
struct training_request {
    method kind;
    const double* inputs;   ///< row-major
    const double* targets;  ///< row-major
    std::size_t rows;
    const double* start;  ///< the parameters to start from
    double* trained;      ///< receives the parameters after training
    std::size_t epochs;   ///< the most to run
    double goal;          ///< a mean squared error at which Levenberg-Marquardt stops early
};

struct training_reply {
    double seconds = 0;      ///< without the copying of samples and parameters
    std::size_t passes = 0;  ///< Jacobians for Levenberg-Marquardt, and otherwise epochs
};

/// The learning rate of online training. Any that is stable will do, as it does not change the time of an epoch.
inline constexpr double online_rate = 0.01;

extern "C" [[gnu::visibility("default")]] void run_request(const training_request* request, training_reply* reply);

}  // namespace netbake::benchmarks
