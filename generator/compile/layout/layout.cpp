#include "layout/layout.hpp"

#include <algorithm>

#include "layout/scalar_layout.hpp"
#include "layout/vector_layout.hpp"

namespace netbake::generator {
namespace {

bool has_vectors(const program& code) { return code.style == code_style::vector; }

}  // namespace

void lay_out(program& code) {
    if (has_vectors(code)) {
        vector_layout::lay_out(code);
    } else {
        scalar_layout::lay_out(code);
    }
}

std::vector<stored_array> stored_arrays(const program& code) {
    std::vector<stored_array> arrays;
    for (const auto& dense : code.layers) {
        auto own = has_vectors(code) ? vector_layout::arrays_of(*dense, code.arithmetic)
                                     : scalar_layout::arrays_of(*dense, code);
        std::ranges::move(own, std::back_inserter(arrays));
    }
    for (array_id id = 0; id < code.arrays.size(); ++id) {
        stored_array& array = arrays.emplace_back(code.arrays[id]);
        if (!scalar_layout::stores_half_of(id, code)) continue;
        array.values.erase(array.values.begin(), array.values.begin() + std::ssize(array.values) / 2);
        array.comment += " Only its upper half is stored.";
    }
    return arrays;
}

std::vector<stored_array> arrays_in_build(std::vector<stored_array> arrays, bool reads_halves) {
    const read_by others = reads_halves ? read_by::builds_without_halves : read_by::builds_with_halves;
    std::erase_if(arrays, [&](const stored_array& array) { return array.readers == others; });
    return arrays;
}

std::size_t buffer_bytes(const program& code) {
    std::size_t bytes = 0;
    for (const buffer& each : code.buffers) bytes += each.width * bytes_of(each.type);
    return bytes;
}

stack_size stack_of_call(const program& code) {
    return has_vectors(code) ? vector_layout::stack_of_call(code) : scalar_layout::stack_of_call(code);
}

stack_size stack_of_batch(const program& code) {
    return has_vectors(code) ? vector_layout::stack_of_batch(code) : scalar_layout::stack_of_batch(code);
}

stack_size stack_of_self_test(const program& code) {
    // It holds one case's inputs and outputs while it calls predict.
    constexpr std::size_t own_frame = 128;
    const std::size_t own = (code.input_count() + code.output_count()) * bytes_of(code.number_type) + own_frame;
    const stack_size call = stack_of_call(code);
    return {call.most + own, call.without_vectors + own};
}

}  // namespace netbake::generator
