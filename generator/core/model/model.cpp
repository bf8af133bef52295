#include "model/model.hpp"

#include <fmt/core.h>

namespace netbake::generator {

std::vector<column> output_columns(const model& known) {
    if (!known.outputs.empty()) return known.outputs;
    std::vector<column> numbered;
    for (std::size_t k = 1; k <= known.network.output_count(); ++k) numbered.push_back({fmt::format("y{}", k)});
    return numbered;
}

std::vector<std::string> value_names(const std::vector<column>& columns) {
    std::vector<std::string> names;
    for (const column& each : columns) {
        if (each.categories.empty()) names.push_back(each.name);
        for (const std::string& category : each.categories) names.push_back(each.name + "=" + category);
    }
    return names;
}

}  // namespace netbake::generator
