#pragma once

/// Random numbers that are the same on every machine, which the standard distributions do not promise.

#include <cstddef>
#include <cstdint>
#include <random>

namespace netbake::generator {

class random_source {
public:
    explicit random_source(std::uint64_t seed) : engine_(seed) {}

    /// Uniform, from 0 up to but not including 1.
    double fraction() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }

    double between(double low, double high) {
        const double share = fraction();
        return low * (1 - share) + high * share;
    }

    std::size_t below(std::size_t count) { return engine_() % count; }

    bool happens(double probability) { return fraction() < probability; }

private:
    std::mt19937_64 engine_;
};

}  // namespace netbake::generator
