#pragma once

/// Stochastic arithmetic: moving each result by about one rounding error shows how far another target's rounding can
/// move a program's outputs, cancellation and steep functions included.

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "random_source.hpp"

namespace netbake::generator {

class rounding_noise {
public:
    /// Without a seed it changes nothing.
    explicit rounding_noise(std::optional<std::uint64_t> seed) {
        if (seed) random_.emplace(*seed);
    }

    /// Moves each value by up to this share of itself, either way.
    template <class T>
    void disturb(std::vector<T>& values, double relative_error) {
        if (!random_) return;
        for (T& value : values) value *= static_cast<T>(1 + relative_error * random_->between(-1, 1));
    }

    /// The same, by a share of size(k) for value k.
    template <class T, class Size>
    void disturb(std::vector<T>& values, double relative_error, const Size& size) {
        if (!random_) return;
        for (std::size_t k = 0; k < values.size(); ++k) {
            const double error = relative_error * random_->between(-1, 1);
            if (std::isfinite(values[k])) values[k] += static_cast<T>(size(k) * error);
        }
    }

private:
    std::optional<random_source> random_;
};

}  // namespace netbake::generator
