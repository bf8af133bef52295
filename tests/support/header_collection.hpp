#pragma once

/// Compiles many emitted headers at once, runs them, and checks their results.

#include <string>
#include <vector>

#include "formats.hpp"
#include "support/scratch_folder.hpp"

namespace netbake::testing {

struct toolchain {
    std::string compiler, flags;
    std::string emulator{};
};

bool processor_has(std::string_view feature);

/// The values again and again, to this length.
std::vector<double> repeated(const std::vector<double>& values, std::size_t count);

/// Emitted headers that are compiled into one program, with the results expected of each.
class header_collection : public scratch_folder {
public:
    /// Takes the header NAME.hpp. The rows are repeated to fill a batch, and the first few also run at compile time.
    void expect(const std::string& name, std::size_t width, const std::vector<double>& x, const std::vector<double>& y,
                double tolerance, std::size_t constant_rows = 1);

    /// As `expect`, and the reference's Jacobian on the rows after the first, which may lie on a kink.
    void expect_with_slopes(const std::string& name, const generator::graph& network, const std::vector<double>& x,
                            const std::vector<double>& y, double tolerance);

    /// Expects the reference's outputs on random rows, of which two hold a NaN, and its Jacobian if that has a
    /// tolerance.
    void expect_reference(const std::string& name, const generator::model& source, double tolerance,
                          double slope_tolerance = 0);

    void bake(const std::string& name, const generator::graph& network,
              generator::precision number_type = generator::precision::f32) const;

    /// Bakes a network, and expects the reference's outputs and Jacobian but for rounding.
    void add(const std::string& name, const generator::graph& network,
             generator::precision number_type = generator::precision::f32);

    /// What went wrong in compiling or running the program, or nothing.
    std::string fault(const toolchain& tools) const;

    bool has_nan_rows = true;

private:
    struct expectation {
        std::string file;
        std::vector<double> values;
        double tolerance;
    };

    std::string includes_, calls_;
    std::vector<expectation> expected_;
};

}  // namespace netbake::testing
