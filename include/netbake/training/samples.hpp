#pragma once

/// What the trainers ask of their samples, and a way to read them in a random order.

#include <bit>
#include <concepts>
#include <cstdint>

#include "../detail/maths.hpp"
#include "../detail/random_stream.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Samples numbered from 0, in an object that is cheap to copy. `input(q)` and `target(q)` each give a row of
/// contiguous numbers: a pointer to stored ones, or a std::array of computed ones.
template <class Samples>
concept sample_source = requires(const Samples samples, size_t q) {
    { samples.size() } -> std::convertible_to<size_t>;
    samples.input(q)[0];
    samples.target(q)[0];
};

/// The samples in a random order that needs no storage. `key` chooses the order.
///
/// A Feistel network permutes the numbers below a power of four. Where its result is no sample's index, it is applied
/// again until it is one, which still permutes the indices (cycle walking; Black and Rogaway 2002).
template <sample_source Samples>
struct shuffled {
    Samples samples;
    std::uint64_t key;
    int half_bits = (static_cast<int>(std::bit_width(samples.size() - 1)) + 1) / 2;

    /// Four rounds make a Feistel network pass for a random permutation (Luby and Rackoff 1988).
    static constexpr std::uint64_t rounds = 4;

    constexpr size_t size() const noexcept { return samples.size(); }
    constexpr auto input(size_t q) const noexcept { return samples.input(index(q)); }
    constexpr auto target(size_t q) const noexcept { return samples.target(index(q)); }

    /// The sample that stands at place q.
    constexpr size_t index(size_t q) const noexcept {
        const std::uint64_t half_mask = (std::uint64_t{1} << half_bits) - 1;
        do {
            std::uint64_t high = q >> half_bits;
            std::uint64_t low = q & half_mask;
            for (std::uint64_t round = 0; round < rounds; ++round) {
                const std::uint64_t mixed = high ^ (random_stream{key + rounds * low + round}.next() & half_mask);
                high = low;
                low = mixed;
            }
            q = static_cast<size_t>(high << half_bits | low);
        } while (q >= samples.size());
        return q;
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
