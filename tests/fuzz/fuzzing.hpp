#pragma once

/// What the fuzzers share. Each program is one file, which defines the function that libFuzzer calls with every input.
///
/// A reader must refuse its input with an `error`, or give a result that works. Anything else ends the program, and
/// libFuzzer saves the input: another exception, a sanitizer's report, a failed `require`, or too much time or memory.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <vector>

#include "model/model.hpp"
#include "support/error.hpp"

namespace netbake::fuzzing {

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

inline void require(bool holds, const char* promise) {
    if (holds) return;
    std::fprintf(stderr, "this does not hold: %s\n", promise);
    std::abort();
}

/// What the action returns, or nothing if it refuses.
template <class Action>
auto unless_refused(Action action) -> std::optional<decltype(action())> {
    try {
        return action();
    } catch (const generator::error&) {
        return std::nullopt;
    }
}

/// Checks that the parts of a model fit together, and runs it on one row.
inline void check_model(const generator::model& read) {
    const generator::graph& network = read.network;
    require(read.input_ranges.empty() || read.input_ranges.size() == network.input_count(), "each input has a range");

    // A few changed digits can ask for millions of values, and running those would crowd out all other inputs.
    constexpr std::size_t most_values = 10'000;
    std::size_t value_count = 0;
    for (const generator::node& each : network.nodes) value_count += each.width;
    if (value_count > most_values) return;

    const std::vector<double> outputs = generator::evaluate(network, std::vector(network.input_count(), 0.5));
    require(outputs.size() == network.output_count(), "a row gives all its outputs");
}

}  // namespace netbake::fuzzing
