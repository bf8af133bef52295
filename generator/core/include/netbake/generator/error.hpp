#pragma once

/// What the generator throws for a bad file, table or option.

#include <stdexcept>
#include <string>
#include <utility>

namespace netbake::generator {

/// A failure that the user can act on. The message says where and why; the hint says what to do next.
class error : public std::runtime_error {
public:
    explicit error(const std::string& message, std::string hint = {})
        : std::runtime_error(message), hint_(std::move(hint)) {}

    /// May be empty.
    const std::string& hint() const noexcept { return hint_; }

private:
    std::string hint_;
};

}  // namespace netbake::generator
