#pragma once

/// The code that finds a fault says only what is wrong. Each caller that knows more of where it is adds that in front:
/// `m.onnx: node "fc1" (Gemm): its input 2 is missing`.

#include <fmt/format.h>

#include "support/error.hpp"

namespace netbake::generator::importing {

/// Returns what `action` does. If that fails, the message opens with the text that `describe_place` gives.
template <class Describe, class Action>
auto with_place(const Describe& describe_place, const Action& action) {
    try {
        return action();
    } catch (const error& failure) {
        throw error(fmt::format("{}: {}", describe_place(), failure.what()), failure.hint());
    }
}

}  // namespace netbake::generator::importing
