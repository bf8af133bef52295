#include "integer/network.hpp"

#include <algorithm>

#define BAKED_FUNCTION constexpr
#define BAKED_LOOP constexpr
#define BAKED_INLINED
#define BAKED_SHARED
#define BAKED_AT_RUN_TIME false
#define BAKED_READ(p) (*(p))
#define BAKED_READ_32(p) (*(p))
#define BAKED_READ_16(p) (*(p))

// The tool compiles the very text that it emits, so the two give the same bits.
namespace netbake::generator::in_8_bits {
#include "../../../templates/int8_tile.h.in"
#include "../../../templates/integer_kernels.h.in"
#include "integer/run_rows.inc"
}  // namespace netbake::generator::in_8_bits

namespace netbake::generator::in_16_bits {
#include "../../../templates/int16_tile.h.in"
#include "../../../templates/integer_kernels.h.in"
#include "integer/run_rows.inc"
}  // namespace netbake::generator::in_16_bits

namespace netbake::generator {

integer_format format_of(integer_width width) {
    return width == integer_width::int8 ? in_8_bits::format : in_16_bits::format;
}

std::size_t integer_network::padded(std::size_t count) const {
    const std::size_t tile = format_of(width).tile;
    return (count + tile - 1) / tile * tile;
}

std::vector<double> evaluate(const integer_network& network, std::span<const double> inputs) {
    return network.width == integer_width::int8 ? in_8_bits::run_rows(network, inputs)
                                                : in_16_bits::run_rows(network, inputs);
}

}  // namespace netbake::generator
