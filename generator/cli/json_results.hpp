#pragma once

/// What `--json` prints.

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "emit/emit.hpp"
#include "fit/fit.hpp"
#include "report/faults.hpp"

namespace netbake::cli {

class json_results {
public:
    /// Starts with the model's columns, layers and training record.
    explicit json_results(const generator::model& known);

    void add_errors(const generator::model& fitted, std::span<const generator::split_errors> splits);
    void add_sizes(std::span<const std::pair<std::string, generator::footprint>> forms);
    void add_faults(const generator::fault_tolerance& faults);
    void add_files(std::span<const std::string> written);

    void print() const;

private:
    std::vector<std::string> members_;
};

}  // namespace netbake::cli
