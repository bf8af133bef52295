// The constants were fitted to timings of emitted headers on Zen 5, built for each instruction set in turn.

#include "shortcuts/product_cost.hpp"

#include <algorithm>

#include <netbake/detail/plan.hpp>
#include <netbake/kernels/rows/zero_skipping_kernel.hpp>

#include "layout/layout.hpp"

namespace netbake::generator {
namespace {

/// What an instruction set takes for one vector, in cycles.
struct vector_costs {
    std::size_t lanes;
    double float_product;
    double product_of_16_bits;
    double product_of_8_bits;
    double rounding;  ///< of inputs, with their packing

    double product(int bits) const {
        if (bits == 32) return float_product;
        return bits == 16 ? product_of_16_bits : product_of_8_bits;
    }
};

vector_costs costs_of(kernels::instruction_sets instructions) {
    switch (instructions) {
    case kernels::on_vnni: return {16, 0.5, 0.5, 0.5, 1.75};
    case kernels::on_avx512: return {16, 0.5, 0.7, 2.2, 2};
    case kernels::on_avx2: return {8, 0.5, 0.7, 1.3, 3};
    default: return {4, 0.55, 0.8, 2.6, 2.5};
    }
}

/// Weights of up to so many bytes stay in the first-level cache of 48 KiB, and from so many on, none do.
constexpr double all_cached_bytes = 40'000;
constexpr double none_cached_bytes = 56'000;
constexpr double cycles_for_uncached_byte = 1.0 / 52;

constexpr double scaling_back_cycles = 1;  // for a vector of sums

/// To learn that a row does not stray. A lone row also waits for its inputs to be rounded, and its sums to be scaled.
constexpr double checking_cycles = 3;
constexpr double waiting_cycles = 18;

/// The loop over a block's inputs that are not zero ends at a branch that cannot be foreseen.
constexpr double skipping_cycles = 20;

/// A line is slower where it must first be found, and no other row shares its loads.
constexpr double skipping_slowdown = 1.15;

}  // namespace

product_cost::product_cost(const program& code) {
    program laid_out = code;
    lay_out(laid_out);
    by_columns_ = laid_out.batches_by_columns;
    for (const auto& dense : code.layers) weight_count_ += dense->inputs * dense->neurons;
}

double product_cost::operator()(const product_shape& product, int bits, instruction_choice where) const {
    const vector_costs costs = costs_of(where.instructions);
    const auto lanes = static_cast<double>(costs.lanes);
    const layer_shape whole = product.layer;
    const layer_shape words{kernels::divide_up(whole.inputs, static_cast<std::size_t>(32 / bits)), whole.neurons};
    const auto converting = [&](double input_vectors, double neuron_vectors) {
        return bits == 32 ? 0 : input_vectors * costs.rounding + neuron_vectors * scaling_back_cycles;
    };
    if (where.is_batch && by_columns_) {
        const double multiplying = static_cast<double>(words.weight_count()) * costs.product(bits);
        return (multiplying + converting(static_cast<double>(whole.inputs), static_cast<double>(whole.neurons))) /
               lanes;
    }

    const auto vectors_for = [&](std::size_t values) {
        return static_cast<double>(kernels::divide_up(values, costs.lanes));
    };
    const std::size_t group = detail::plan_group(words, sizeof(float));
    // The other large layers are taken to have as many bits as this one.
    const double weight_bytes = static_cast<double>(weight_count_) * bits / 8;
    const double uncached_share =
        std::clamp((weight_bytes - all_cached_bytes) / (none_cached_bytes - all_cached_bytes), 0.0, 1.0);
    const double loading = where.is_batch ? 0 : uncached_share * lanes * sizeof(float) * cycles_for_uncached_byte;
    const double line_cycles =
        vectors_for(words.neurons * group) * std::max(costs.product(bits), loading) + (where.is_batch ? 0 : 0.5);
    const bool is_one_sum = words.neurons == 1 && group > 1;
    const double multiplying = is_one_sum ? vectors_for(words.inputs)
                                          : static_cast<double>(kernels::divide_up(words.inputs, group)) * line_cycles;
    if (bits < 32) {
        return multiplying + converting(vectors_for(whole.inputs), vectors_for(whole.neurons)) + checking_cycles +
               (where.is_batch ? 0 : waiting_cycles);
    }
    const bool skips_zeros =
        product.has_zero_skipping_kernel &&
        kernels::skipping_pays(kernels::divide_up(whole.neurons, costs.lanes), where.is_batch ? 6 : 1);
    if (!skips_zeros) return multiplying;
    const std::size_t block_lines = where.is_batch ? 32 : 64;  // as in zero_skipping_kernel
    const auto blocks = static_cast<double>(kernels::divide_up(whole.inputs, block_lines));
    return multiplying * product.nonzero_share * skipping_slowdown + blocks * skipping_cycles;
}

}  // namespace netbake::generator
