#pragma once

/// Random numbers that are the same on every machine, and at compile time.

#include <cstdint>

#include "../kernels/target.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// SplitMix64 (Steele, Lea and Flood 2014). Its constants and shifts are those of the published generator.
struct random_stream {
    std::uint64_t state;

    constexpr std::uint64_t next() noexcept {
        state += 0x9E3779B97F4A7C15;
        std::uint64_t mixed = state;
        mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
        mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
        return mixed ^ (mixed >> 31);
    }

    /// Uniform between -1 and 1, and never 0.
    constexpr double symmetric() noexcept {
        // A double holds 53 bits exactly. An odd number cannot be 2^52, which would give 0.
        const std::uint64_t odd_53_bits = (next() >> 11) | 1;
        return static_cast<double>(odd_53_bits) * 0x1p-52 - 1;
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
