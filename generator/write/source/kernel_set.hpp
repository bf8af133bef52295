#pragma once

/// The scalar kernels that one header reaches. Each is a section of a file in templates/scalar/, which declares what it
/// needs, and each is printed once, after those.

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "source/dialect.hpp"

namespace netbake::generator {

class kernel_set {
public:
    kernel_set(const dialect& words, const program& code);

    /// Adds a kernel, and returns its name as a call refers to it.
    std::string use(std::string_view name);

    /// Adds one of several kernels that are made from the same section. It is called `name`.
    std::string use_instance(std::string_view section, const std::string& name, hole_values holes);

    /// A section's text as it stands, for use inside a kernel or a call.
    std::string_view text_of(std::string_view section) const { return find_section(files_, section).text; }

    /// The #include lines that the kernels need.
    std::string includes() const;

    std::string definitions() const;

private:
    const dialect& words_;
    std::vector<std::string_view> files_;
    std::set<std::string, std::less<>> used_;
    std::set<std::string_view> standard_headers_;
    std::vector<std::string> definitions_;
};

}  // namespace netbake::generator
