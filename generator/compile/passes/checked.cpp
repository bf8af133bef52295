#include "passes/checked.hpp"

#include <fmt/format.h>

#include "passes/simplify.hpp"
#include "support/error.hpp"

namespace netbake::generator {
namespace {

void check_fits(std::span<const double> values, precision number_type, std::string_view owner) {
    for (const double value : values) {
        if (!std::isfinite(value)) throw error(fmt::format("{} holds {}, which is not a finite number", owner, value));
        if (number_type == precision::f32 && !fits_in_float(value)) {
            throw error(fmt::format("{} holds {}, which is too large for a float", owner, value),
                        "use --precision f64");
        }
    }
}

}  // namespace

void check_fits(const graph& network, precision number_type, std::string_view remark) {
    std::size_t layers = 0;
    for (const node& each : network.nodes) {
        if (const auto* const layer = std::get_if<dense_op>(&each.op)) {
            const std::string owner = fmt::format("layer {}{}", ++layers, remark);
            for (const auto* values : {&layer->weights, &layer->bias}) check_fits(*values, number_type, owner);
        } else if (const auto* const scaling = std::get_if<affine_op>(&each.op);
                   scaling != nullptr && !remark.empty()) {
            for (const auto* values : {&scaling->offset, &scaling->gain, &scaling->shift})
                check_fits(*values, number_type, "the scaling");
        } else if (const auto* const row = std::get_if<constant_op>(&each.op)) {
            check_fits(row->values, number_type, "a constant");
        }
    }
}

graph checked_and_simplified(const graph& network, precision number_type) {
    check_fits(network, number_type);
    graph simple = simplify(network);
    check_fits(simple, number_type, ", with its neighbours folded in,");
    return simple;
}

}  // namespace netbake::generator
