#pragma once

/// The toolbox's transfer functions as steps of a graph. Each follows the formula on its reference page in MATLAB's
/// documentation, in a form that neither overflows nor cancels in float.

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/graph.hpp"

namespace netbake::generator::matlab {

/// Where the steps go.
struct layer_steps {
    std::size_t width;  ///< of the layer, and so of every step

    /// Adds a step with these operands to the graph.
    std::function<node_id(operation, std::vector<node_id>)> add;
};

/// Adds the steps of the function of that name, and returns the last. `place` opens the message if it is not known.
node_id add_transfer_function(const layer_steps& steps, std::string_view name, node_id net_input,
                              const std::string& place);

}  // namespace netbake::generator::matlab
