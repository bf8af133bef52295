#pragma once

/// What the benchmark and a contender know of each other.

#include <cstddef>

namespace netbake::benchmarks {

enum class work { trainlm, gradient, online };

/// Row-major samples, and the parameters in their flat order.
struct training_request {
    work kind;
    const double *inputs, *targets;
    std::size_t rows;
    const double* start;
    double* trained;
    std::size_t epochs;
    double goal;  ///< a mean squared error
};

struct training_reply {
    double seconds = 0;      ///< without the copying of samples and parameters
    std::size_t passes = 0;  ///< Jacobians for trainlm, and otherwise epochs
};

inline constexpr double online_rate = 0.01;

extern "C" [[gnu::visibility("default")]] void run_request(const training_request* request, training_reply* reply);

}  // namespace netbake::benchmarks
