#pragma once

/// Which of a file's nodes the wanted values need, and an order to run them in. The file's own order is not relied on.

#include <span>
#include <vector>

#include "onnx/file.hpp"

namespace netbake::generator::importing {

struct schedule {
    std::vector<const operator_node*> nodes;  ///< each after those that it reads
    std::vector<bool> is_needed;              ///< for each value
};

/// Refuses a cycle, a needed value that nothing gives, and any value that is given twice.
schedule schedule_for(const parsed_file& file, std::span<const value_id> wanted);

}  // namespace netbake::generator::importing
