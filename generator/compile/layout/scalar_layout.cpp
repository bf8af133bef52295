#include "layout/scalar_layout.hpp"

#include <algorithm>

#include "layout/buffers.hpp"
#include "quantise/fixed_point.hpp"

namespace netbake::generator::scalar_layout {
namespace {

template <class Number>
std::vector<double> as_doubles(const std::vector<Number>& values) {
    return {values.begin(), values.end()};
}

std::vector<stored_array> plain_floats(const layer& dense, element_type type) {
    const auto& numbers = std::get<float_encoding>(dense.encoding);
    return {{.name = dense.name + "_weights",
             .type = type,
             .values = numbers.weights,
             .comment = dense.comment + " A row of weights for each neuron.",
             .row_length = dense.inputs},
            {dense.name + "_bias", type, numbers.bias}};
}

std::vector<stored_array> plain_integers(const layer& dense, integer_width width) {
    const auto& numbers = std::get<fixed_encoding>(dense.encoding);
    const element_type type = element_of(width);
    return {{dense.name + "_weights", type, as_doubles(numbers.weights), dense.comment + " Neuron after neuron."},
            {dense.name + "_factor", element_type::i32, as_doubles(numbers.factor)},
            {dense.name + "_bias", element_type::i32, as_doubles(numbers.bias)}};
}

stored_array tiled_floats(const layer& dense, element_type type) {
    const auto& numbers = std::get<float_encoding>(dense.encoding);
    stored_array stream{dense.name, type, {}, dense.comment};
    for (const auto [size, count, first] : tiles_for(dense.neurons)) {
        for (std::size_t top = first; top < first + size * count; top += size) {
            for (std::size_t n = top; n < top + size; ++n) stream.values.push_back(numbers.bias[n]);
            for (std::size_t i = 0; i < dense.inputs; ++i) {
                for (std::size_t n = top; n < top + size; ++n)
                    stream.values.push_back(numbers.weights[n * dense.inputs + i]);
            }
        }
    }
    return stream;
}

/// A word has two halves of 16 bits, for two neighbouring inputs, and a tile has two words for them. In 16 bits a half
/// is one neuron's weight. In 8 bits it is two neurons' weights, as first + 256 * second.
stored_array tiled_integers(const layer& dense, const program& code) {
    const auto& numbers = std::get<fixed_encoding>(dense.encoding);
    const std::size_t tile = format_of(*code.integers).tile;
    const std::size_t neurons_per_word = tile / 2;
    const auto weight = [&](std::size_t n, std::size_t i) {
        return n < dense.neurons && i < dense.inputs ? numbers.weights[n * dense.inputs + i] : 0;
    };
    const auto half = [&](std::size_t n, std::size_t i) -> std::uint32_t {
        return static_cast<std::uint16_t>(neurons_per_word == 1 ? weight(n, i) : weight(n, i) + 256 * weight(n + 1, i));
    };

    stored_array stream{dense.name, element_type::u32, {}, dense.comment};
    for (std::size_t top = 0; top < dense.neurons; top += tile) {
        for (std::size_t i = 0; i < padded(dense.inputs, code); i += 2) {
            for (const std::size_t n : {top, top + neurons_per_word})
                stream.values.push_back(half(n, i) | half(n, i + 1) << 16U);
        }
        for (std::size_t n = top; n < top + tile; ++n) {
            stream.values.push_back(n < dense.neurons ? static_cast<std::uint32_t>(numbers.factor[n]) : 0);
            stream.values.push_back(n < dense.neurons ? static_cast<std::uint32_t>(numbers.bias[n]) : 0);
        }
    }
    return stream;
}

/// The last step writes to the caller's y, which may be the caller's x. So it must not be one that still reads x.
void keep_output_from_input(program& code) {
    const step& last = code.steps[code.output];
    if (code.output != 0 && std::ranges::count(last.operands, step_id{0}) == 0) return;
    code.output = code.add(step{apply_step{}, {code.output}, last.width, last.type});
}

/// What a call's frames take beside its buffers: return addresses, saved registers, and sums that find no register.
/// These cover every case in tests/firmware/footprints.cpp, which measures real frames.
stack_size overhead_of(const program& code) {
    const std::size_t number = code.integers ? sizeof(std::int32_t) : bytes_of(code.arithmetic);
    return {.most = 256 + 96 * number, .without_vectors = 128 + 40 * number};
}

}  // namespace

std::vector<tile_run> tiles_for(std::size_t neurons) {
    constexpr std::size_t widest = 12;  // an asm statement takes 30 operands, and each sum counts twice
    const std::size_t tiles = (neurons + widest - 1) / widest;
    const std::size_t size = neurons / tiles;
    const std::size_t larger = neurons % tiles;
    std::vector<tile_run> runs{{size, tiles - larger, 0}};
    if (larger > 0) runs.push_back({size + 1, larger, size * (tiles - larger)});
    return runs;
}

std::size_t padded(std::size_t count, const program& code) {
    if (!code.integers || code.style == code_style::plain) return count;
    const std::size_t tile = format_of(*code.integers).tile;
    return (count + tile - 1) / tile * tile;
}

void lay_out(program& code) {
    // The Jacobian's outputs are needed to its end, and are copied out then.
    const bool writes_outputs_in_place = !code.output_tangent;
    if (writes_outputs_in_place && !code.integers) keep_output_from_input(code);
    assign_buffers(code, {.input = true, .output = writes_outputs_in_place});
    for (buffer& each : code.buffers) each.width = padded(each.width, code);
}

std::vector<stored_array> arrays_of(const layer& dense, const program& code) {
    const element_type number = element_of(code.arithmetic);
    if (code.style == code_style::plain) {
        return code.integers ? plain_integers(dense, *code.integers) : plain_floats(dense, number);
    }
    return {code.integers ? tiled_integers(dense, code) : tiled_floats(dense, number)};
}

bool stores_half_of(array_id table, const program& code) {
    const auto is_its_reader = [&](const step& each) {
        const auto* const dense = std::get_if<integer_dense_step>(&each.kind);
        return dense != nullptr && dense->activation == integer_activation::table && dense->table == table;
    };
    const std::vector<double>& values = code.arrays[table].values;
    const auto is_opposite = [](double a, double b) { return a == -b; };
    return code.style == code_style::plain && std::ranges::any_of(code.steps, is_its_reader) &&
           std::equal(values.begin(), values.end(), values.rbegin(), is_opposite);
}

stack_size stack_of_call(const program& code) {
    constexpr std::size_t alignment = 16;  // that compilers give an array on the stack
    std::size_t arrays = buffer_bytes(code) + alignment * code.buffers.size();
    if (code.integers) arrays += (code.input_count() + code.output_count()) * bytes_of(code.steps[1].type);
    const stack_size overhead = overhead_of(code);
    // At -O3, Clang unrolls and vectorises plain loops, and keeps whole layers of temporaries on the stack.
    const std::size_t spills = code.style == code_style::plain ? 4096 + 2 * arrays : 0;
    return {arrays + overhead.most + spills, arrays + overhead.without_vectors};
}

stack_size stack_of_batch(const program& code) {
    constexpr std::size_t loop_frame = 64;  // it only calls predict for each row
    const stack_size call = scalar_layout::stack_of_call(code);
    return {call.most + loop_frame, call.without_vectors + loop_frame};
}

}  // namespace netbake::generator::scalar_layout
