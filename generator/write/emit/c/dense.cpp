#include "emit/c/dense.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "text/templates.hpp"

namespace netbake::generator {

std::vector<tile_run> tiles_for(std::size_t neurons) {
    constexpr std::size_t widest = 12;  // an asm statement takes 30 operands, and each sum counts twice
    const std::size_t tiles = (neurons + widest - 1) / widest, size = neurons / tiles, larger = neurons % tiles;
    std::vector<tile_run> runs{{size, tiles - larger, 0}};
    if (larger > 0) runs.push_back({size + 1, larger, size * (tiles - larger)});
    return runs;
}

std::vector<double> tiled_parameters(const dense_op& op, layer_shape shape) {
    std::vector<double> numbers;
    for (const auto [size, count, first] : tiles_for(shape.neurons)) {
        for (std::size_t top = first; top < first + size * count; top += size) {
            for (std::size_t n = top; n < top + size; ++n) numbers.push_back(shape.has_bias ? op.bias[n] : 0);
            for (std::size_t k = 0; k < size * shape.inputs; ++k)
                numbers.push_back(op.weights[(top + k % size) * shape.inputs + k / size]);
        }
    }
    return numbers;
}

std::string tile_function(std::size_t size, precision number_type) {
    const auto for_each_sum = [size](std::string_view line, std::string_view between = "\n") {
        std::vector<std::string> lines(size);
        for (std::size_t n = 0; n < size; ++n) lines[n] = fmt::format(fmt::runtime(line), n, 16 + n);
        return fmt::to_string(fmt::join(lines, between));
    };
    std::string products = for_each_sum("            s{0} = BAKED_FMA(BAKED_READ(w + {0}), value, s{0});") +
                           fmt::format("\n            w += {};", size);
    if (number_type == precision::f32) {
        products = fill_template("c_tile_arm.h.in",
                                 {{"loaded", size == 1 ? "s16" : fmt::format("s16-s{}", 15 + size)},
                                  {"steps", for_each_sum(R"(                    "vfma.f32 %{0}, s{1}, %[value]\n")")},
                                  {"sums", for_each_sum(R"("+t"(s{0}))", ", ")},
                                  {"registers", for_each_sum(R"("s{1}")", ", ")},
                                  {"otherwise", products}});
        products.pop_back();
    }
    return fill_template("c_tile.h.in", {{"size", fmt::to_string(size)},
                                         {"biases", for_each_sum("        baked_scalar s{0} = BAKED_READ(w + {0});")},
                                         {"products", products},
                                         {"stores", for_each_sum("        y[{0}] = s{0};")}});
}

}  // namespace netbake::generator
