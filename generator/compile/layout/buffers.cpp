#include "layout/buffers.hpp"

#include <algorithm>
#include <limits>

namespace netbake::generator {
namespace {

constexpr step_id never = std::numeric_limits<step_id>::max();

/// For each step, the last step that needs its numbers.
std::vector<step_id> last_readers(const program& code) {
    std::vector<step_id> last(code.steps.size());
    for (step_id id = 0; id < code.steps.size(); ++id) {
        const step& reader = code.steps[id];
        last[id] = id;
        for (const step_id operand : reader.operands) {
            const bool is_read_again = reader.is_tangent && !code.steps[operand].is_tangent;
            last[operand] = is_read_again ? never : id;
        }
    }
    last[code.output] = never;
    if (code.output_tangent) last[*code.output_tangent] = never;
    return last;
}

/// The caller of an integer program also holds the integers at both of its ends.
bool stays_with_caller(const program& code, step_id id, in_callers_arrays unbuffered) {
    const step_id ends = code.integers ? 1 : 0;
    if (id <= ends) return unbuffered.input;
    return unbuffered.output && id <= code.output && id >= code.output - ends;
}

}  // namespace

void assign_buffers(program& code, in_callers_arrays unbuffered) {
    const std::vector<step_id> last_reader = last_readers(code);
    std::vector<step_id> taken_until;
    code.buffers.clear();
    for (step_id id = 0; id < code.steps.size(); ++id) {
        step& current = code.steps[id];
        current.buffer.reset();
        if (stays_with_caller(code, id, unbuffered)) continue;

        const auto is_free = [&](std::size_t b) {
            const buffer& room = code.buffers[b];
            return taken_until[b] < id && room.type == current.type && room.is_tangent == current.is_tangent;
        };
        std::size_t chosen = 0;
        while (chosen < code.buffers.size() && !is_free(chosen)) ++chosen;
        if (chosen == code.buffers.size()) {
            code.buffers.push_back({0, current.type, current.is_tangent});
            taken_until.emplace_back();
        }
        code.buffers[chosen].width = std::max(code.buffers[chosen].width, current.width);
        taken_until[chosen] = last_reader[id];
        current.buffer = chosen;
    }
}

}  // namespace netbake::generator
