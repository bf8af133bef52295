#pragma once

/// Turns the kernels' formulas into scalar functions, by running them on traced numbers. So a function is defined in
/// one place for C and for C++.

#include <map>
#include <string>
#include <vector>

#include "source/kernel_set.hpp"

namespace netbake::generator {

struct expression;

/// Each of these adds its functions to the kernels. Those that return a name give that of a loop over a row.
class scalar_formulas {
public:
    scalar_formulas(kernel_set& kernels, const dialect& words, precision number_type)
        : kernels_(kernels), words_(words), number_type_(number_type) {}

    /// loop(in, out, count)
    std::string values(const formula& function);

    /// loop(in, values, out, count)
    std::string slopes(const formula& function);

    /// loop(a, b, out, count)
    std::string pairs(pairing kind);

    // The kernels that take a whole row call these on one number at a time.
    void add_exponential();
    void add_logarithm();
    void add_reciprocal_root();

private:
    /// Returns the function's name, which is numbered if another of that name has other constants.
    std::string define(const std::string& name, const std::vector<std::string>& parameters, const expression& result);

    std::string loop_over(std::string_view section, const std::string& function);

    kernel_set& kernels_;
    const dialect& words_;
    precision number_type_;
    std::map<std::pair<std::string, std::string>, std::string> name_by_text_;
    std::map<std::string, std::size_t> namesakes_;
};

}  // namespace netbake::generator
