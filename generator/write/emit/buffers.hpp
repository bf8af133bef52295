#pragma once

#include <vector>

#include "model/graph.hpp"

namespace netbake::generator {

/// Where each node's values go. A buffer is used again once its values have had their last reader.
struct buffer_plan {
    std::vector<std::size_t> buffer_of;
    std::vector<std::size_t> widths;
};

/// The input and the output take the room that is given for them, which is none where they stay in the caller's arrays.
buffer_plan plan_buffers(const graph& network, std::size_t input_room, std::size_t output_room);

}  // namespace netbake::generator
