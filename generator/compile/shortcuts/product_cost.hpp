#pragma once

/// The cost model that says where a layer is faster in integers than in float.

#include "program/program.hpp"

namespace netbake::generator {

/// A layer's product, as far as its cost depends on it.
struct product_shape {
    layer_shape layer;
    bool has_zero_skipping_kernel = false;  ///< in float
    double nonzero_share = 1;               ///< of its typical inputs
};

class product_cost {
public:
    /// For the layers of this float program.
    explicit product_cost(const program& code);

    /// The cycles for one row, on an x86 target. With weights of 32 bits, the layer is in float.
    double operator()(const product_shape& product, int bits, instruction_choice where) const;

private:
    bool by_columns_ = false;
    std::size_t weight_count_ = 0;
};

}  // namespace netbake::generator
