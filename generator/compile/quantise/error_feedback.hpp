#pragma once

/// Rounds a neuron's weights such that their errors cancel on typical inputs.
///
/// The inputs of a hidden layer move together, so what rounding takes from one weight can be given to the others. This
/// is Babai's nearest-plane rounding under the inputs' covariance, as in GPTQ (Frantar and others, 2022).

#include <cstddef>
#include <span>
#include <vector>

namespace netbake::generator {

class error_feedback {
public:
    /// From typical row-major inputs, as the weights meet them once each is multiplied by its gain.
    error_feedback(std::span<const double> inputs, std::span<const double> gains);

    /// Whole multiples of the unit, up to `largest` of it either way.
    std::vector<double> rounded(std::span<const double> weights, double unit, double largest) const;

private:
    /// Neighbouring inputs, among which errors are passed on.
    struct block {
        std::size_t first = 0;
        std::size_t size = 0;
        std::vector<double> factor;  ///< the upper triangle U, row-major, where U^T U is their covariance
    };

    std::vector<block> blocks_;
};

}  // namespace netbake::generator
