#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include <doctest/doctest.h>

#include "support/shell.hpp"

namespace netbake::testing {

/// What the action throws, or nothing if it succeeds.
template <class Action>
std::string failure_of(Action action) {
    try {
        action();
    } catch (const std::runtime_error& failure) {
        return failure.what();
    }
    return {};
}

inline void check_says(const std::string& message, std::string_view part) {
    INFO("expected \"", std::string(part), "\" in: ", message);
    CHECK(contains(message, part));
}

}  // namespace netbake::testing
