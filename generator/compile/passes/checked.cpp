#include "passes/checked.hpp"

#include <cmath>
#include <string_view>

#include <fmt/format.h>

#include "passes/simplify.hpp"
#include "support/error.hpp"
#include "support/option_names.hpp"

namespace netbake::generator {
namespace {

void check_values(std::span<const double> values, precision number_type, std::string_view owner) {
    for (const double value : values) {
        if (!std::isfinite(value)) throw error(fmt::format("{} holds {}, which is not a finite number", owner, value));
        if (number_type == precision::f32 && !fits_in_float(value)) {
            throw error(fmt::format("{} holds {}, which is too large for a float", owner, value),
                        "use " + option_text("precision", "f64"));
        }
    }
}

/// `remark` follows a layer's name in a message.
void check_layers(const graph& network, precision number_type, std::string_view remark) {
    std::size_t layers = 0;
    for (const node& each : network.nodes) {
        if (const auto* const layer = std::get_if<dense_op>(&each.op)) {
            const std::string owner = fmt::format("layer {}{}", ++layers, remark);
            check_values(layer->weights, number_type, owner);
            check_values(layer->bias, number_type, owner);
        } else if (const auto* const row = std::get_if<constant_op>(&each.op)) {
            check_values(row->values, number_type, "a constant");
        }
    }
}

void check_scalings(const graph& network, precision number_type) {
    for (const node& each : network.nodes) {
        const auto* const scaling = std::get_if<affine_op>(&each.op);
        if (scaling == nullptr) continue;
        for (const auto* values : {&scaling->offset, &scaling->gain, &scaling->shift}) {
            check_values(*values, number_type, "the scaling");
        }
    }
}

}  // namespace

void check_fits(const graph& network, precision number_type) {
    check_layers(network, number_type, "");
    check_scalings(network, number_type);
}

graph checked_and_simplified(const graph& network, precision number_type, const layer_test& keeps_weights) {
    // A scaling that does not fit may yet be folded into a layer that does.
    check_layers(network, number_type, "");
    graph simple = simplify(network, keeps_weights);
    check_layers(simple, number_type, ", with its neighbours folded in,");
    check_scalings(simple, number_type);
    return simple;
}

}  // namespace netbake::generator
