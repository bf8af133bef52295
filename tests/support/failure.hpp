#pragma once

/// For tests of refusals: spoiling a good input, catching the error, and checking its words.

#include <stdexcept>
#include <string>
#include <string_view>

#include <doctest/doctest.h>

#include "support/error.hpp"
#include "support/shell.hpp"

namespace netbake::testing {

/// The text with the first `from` in it replaced. The test stops if there is none, since it would then test nothing.
inline std::string with_edit(std::string text, std::string_view from, std::string_view to) {
    REQUIRE(contains(text, from));
    return text.replace(text.find(from), from.size(), to);
}

/// The message that the action throws, or an empty text if it succeeds.
template <class Action>
std::string failure_of(Action action) {
    try {
        action();
    } catch (const std::runtime_error& failure) {
        return failure.what();
    }
    return {};
}

/// Likewise "MESSAGE | HINT", for an action that may throw only netbake's own error.
template <class Action>
std::string failure_and_hint_of(Action action) {
    try {
        action();
    } catch (const generator::error& failure) {
        return std::string(failure.what()) + " | " + failure.hint();
    }
    return {};
}

/// Checks that the message contains the part, and shows both if it does not.
inline void check_says(const std::string& message, std::string_view part) {
    INFO("expected \"", std::string(part), "\" in: ", message);
    CHECK(contains(message, part));
}

}  // namespace netbake::testing
