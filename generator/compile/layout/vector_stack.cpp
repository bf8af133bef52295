// The stack that the vector kernels take. Buffers and blocks are sized by the kernels' own functions. What a compiler
// adds to them is an allowance, which tests/emitted/stack.cpp holds against real builds.

#include <algorithm>
#include <array>
#include <netbake/kernels/columns/pass.hpp>
#include <netbake/kernels/rows/strip.hpp>
#include <netbake/kernels/tangents/blocks.hpp>

#include "layout/vector_layout.hpp"

namespace netbake::generator::vector_layout {
namespace {

struct instruction_set {
    std::size_t vector_bytes;
    std::size_t registers;
};

/// SSE2, NEON, AVX2 and AVX-512.
constexpr std::array<instruction_set, 4> with_vectors{{{16, 16}, {16, 32}, {32, 16}, {64, 32}}};

/// The bytes that a compiler takes beyond the buffers: for saved registers, alignment, x86-64's red zone, and values
/// that it spills. Each figure is the most that GCC 12 and Clang 19 took at -O2 and -O3, with a margin.
struct allowance {
    std::size_t always;
    std::size_t for_large_layers;  ///< their sums fill the registers
    std::size_t for_integers;
    std::size_t for_each_step;

    std::size_t of(const program& code) const {
        const auto is_large = [&](const auto& dense) {
            const layer_shape shape{dense->inputs, dense->neurons};
            const detail::row_kernel kernel = detail::kernel_for(shape, bytes_of(code.arithmetic), false);
            return kernel != detail::row_kernel::small_layer && kernel != detail::row_kernel::single_neuron;
        };
        // Software floating point holds a double in two of a microcontroller's few registers.
        const bool fills_registers = code.arithmetic == precision::f64 || std::ranges::any_of(code.layers, is_large);
        // In a long program, later steps take over the places of earlier ones.
        const std::size_t steps = std::min<std::size_t>(code.steps.size(), 16);
        return always + (fills_registers ? for_large_layers : 0) + (most_words(code) > 0 ? for_integers : 0) +
               steps * for_each_step;
    }
};

constexpr allowance for_scalar_code{.always = 160, .for_large_layers = 320, .for_integers = 448, .for_each_step = 16};
constexpr allowance for_one_row{.always = 320, .for_large_layers = 256, .for_integers = 256, .for_each_step = 32};
constexpr allowance for_tangents{.always = 768, .for_large_layers = 768, .for_integers = 1024, .for_each_step = 64};
constexpr allowance for_batches{.always = 1536, .for_large_layers = 1024, .for_integers = 2560, .for_each_step = 64};

/// The sums that the kernel that skips zeros keeps on the stack for each row, which are one line of a strip.
std::size_t skipping_bytes(const program& code) {
    constexpr std::size_t widest_strip = (kernels::lone_row_vectors + kernels::lone_row_slack) * 64;
    std::size_t most = 0;
    for (const step& each : code.steps) {
        const auto* const dense = std::get_if<dense_step>(&each.kind);
        if (dense == nullptr || kernel_of(code, each, *code.layers[dense->layer]) != detail::row_kernel::zero_skipping)
            continue;
        const std::size_t line_bytes = kernels::round_up(each.width * bytes_of(code.arithmetic), 64);
        most = std::max(most, std::min(line_bytes, widest_strip));
    }
    return most;
}

/// Each row of a layer of integers has a peak.
std::size_t peak_bytes(const program& code) { return most_words(code) > 0 ? sizeof(float) : 0; }

/// What one row takes in a pass by columns, which pads nothing.
std::size_t column_bytes(const program& code) {
    std::size_t values = 0;
    for (const buffer& each : code.buffers) values += each.width;
    return (values + most_words(code)) * bytes_of(code.arithmetic) + peak_bytes(code);
}

/// A pass by columns widens halves a panel at a time. Compilers do not always lay one layer's panel over another's.
std::size_t widened_bytes(const program& code) {
    std::size_t bytes = 0;
    for (const auto& dense : code.layers) {
        if (std::holds_alternative<half_encoding>(dense->encoding)) bytes += dense->inputs * kernels::panel_bytes;
    }
    return bytes;
}

std::size_t block_by_columns(const program& code, instruction_set target) {
    const std::size_t lanes = target.vector_bytes / bytes_of(code.arithmetic);
    const std::size_t height = kernels::tall_column_vectors(target.registers) * lanes;
    const std::size_t rows = height * kernels::column_tiles_in_block(row_bytes(code, false), height);
    // Doubles become floats a vector of rows at a time, before they are transposed.
    const bool converts = code.arithmetic != code.number_type;
    const std::size_t converted =
        converts ? std::max(code.input_count(), code.output_count()) * target.vector_bytes : 0;
    // The last rows go through a pass by rows.
    return rows * column_bytes(code) + converted + widened_bytes(code) + row_bytes(code, false);
}

/// In a batch, the kernel that skips zeros widens halves 32 lines at a time.
std::size_t widened_line_bytes(const program& code) {
    const auto is_in_halves = [](const auto& dense) { return std::holds_alternative<half_encoding>(dense->encoding); };
    return std::ranges::any_of(code.layers, is_in_halves) ? 32 * skipping_bytes(code) : 0;
}

std::size_t block_by_rows(const program& code) {
    const std::size_t bytes = row_bytes(code, false);
    const std::size_t rows = kernels::tall_tile_height * kernels::row_tiles_in_block(bytes);
    // The last rows go through passes of two rows and of one, whose buffers GCC does not always lay over the block's.
    return (rows + 2 + 1) * (bytes + skipping_bytes(code) + peak_bytes(code)) + widened_line_bytes(code);
}

std::size_t jacobian_buffers(const program& code, bool has_vectors) {
    const std::size_t values = row_bytes(code, false);
    const std::size_t tangents = row_bytes(code, true);
    const kernels::tangent_tiling block = kernels::tile_tangents(code.input_count(), values, tangents, has_vectors);
    return values + block.height * block.tiles * (tangents + peak_bytes(code));
}

/// A processor without vectors is an instruction set too.
stack_size either_of(std::size_t vectors, std::size_t no_vectors) {
    return {std::max(vectors, no_vectors), no_vectors};
}

}  // namespace

stack_size stack_of_call(const program& code) {
    if (code.output_tangent) {
        return either_of(jacobian_buffers(code, true) + for_tangents.of(code),
                         jacobian_buffers(code, false) + for_scalar_code.of(code));
    }
    const std::size_t buffers = row_bytes(code, false);
    return either_of(buffers + for_one_row.of(code), buffers + for_scalar_code.of(code));
}

stack_size stack_of_batch(const program& code) {
    std::size_t block = 0;
    for (const instruction_set target : with_vectors) {
        block = std::max(block, code.batches_by_columns ? block_by_columns(code, target) : block_by_rows(code));
    }
    // Without vectors, a batch goes one row at a time.
    return either_of(block + for_batches.of(code), row_bytes(code, false) + for_scalar_code.of(code));
}

}  // namespace netbake::generator::vector_layout
