#pragma once

/// Many models' headers in one program of C or C++, which runs each on rows of its own.

#include <string>
#include <vector>

#include "compile.hpp"
#include "support/header_collection.hpp"

namespace netbake::testing {

class model_program : public scratch_folder {
public:
    explicit model_program(generator::language written_in) : written_in_(written_in) {}

    struct entry {
        generator::model source;
        generator::compiled_model compiled;
        std::vector<double> rows;

        // What the latest run gave.
        bool passes_self_test = false;
        std::vector<double> outputs{};        ///< of `predict`
        std::vector<double> batch_outputs{};  ///< empty where the header lacks the call
        std::vector<double> jacobians{};      ///< likewise
    };

    /// The header always has `self_test`.
    void add(const generator::model& source, generator::compile_options options, std::vector<double> rows);

    /// Builds the program, with warnings as errors, and runs it. The test stops if either fails.
    const std::vector<entry>& run(const toolchain& tools);

private:
    std::string source_text() const;

    generator::language written_in_;
    std::vector<entry> entries_;
};

/// The largest absolute difference, which is infinite where only one side is finite.
double largest_distance(std::span<const double> got, std::span<const double> expected);

}  // namespace netbake::testing
