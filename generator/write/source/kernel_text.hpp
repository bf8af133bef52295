#pragma once

/// The text of the library's kernels, as an emitted header holds it. It is chosen by declaration: the whole of each
/// kernel header that is asked for, and of those that it includes with quotes.

#include <set>
#include <string>
#include <string_view>

namespace netbake::generator {

class kernel_text {
public:
    /// Takes a path within include/netbake/kernels/, such as "rows/dense.hpp". A header that is there already is not
    /// added again.
    void add(const std::string& header);

    bool has(const std::string& header) const { return added_.contains(header); }

    /// The standard headers that the kernels need, and the macros that pick the instruction set.
    std::string prologue() const;

    /// What the headers have between their namespace lines, each after those that it includes, and then the code that
    /// uses them. Slopes and functions that nothing calls are left out.
    std::string followed_by(std::string_view code) const;

    /// The macros that have the header include itself for each wider instruction set, and choose one at run time.
    std::string dispatch(bool multiplies_in_integers) const;

    /// Undefines every macro.
    std::string epilogue() const;

private:
    std::set<std::string> added_;
    std::set<std::string_view> standard_includes_;
    std::string declarations_;
};

}  // namespace netbake::generator
