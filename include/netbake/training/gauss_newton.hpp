#pragma once

/// The Gauss-Newton matrix J^T J, from the structure of the network instead of from the Jacobian J, which is never
/// stored. `add_block` gathers a compact list of sums over the samples, and `expand` turns those into the matrix.
///
/// Let x be the inputs of a layer, with a 1 for its bias, and d_k its deltas for output k. The entry for the weights
/// (neuron h, input i) of layer p and (neuron g, input j) of layer q is
///
///     the sum over samples of (the sum over k of d_kh * d_kg) * (x_i * x_j).
///
/// So the entries of two layers are one matrix product, of a table of neuron pairs with a table of input pairs. The
/// outputs are summed before that product. Within one layer both tables are symmetric, which leaves a quarter of the
/// entries to compute. The sums are stored for each p <= q in turn, as `pair_product` lays them out.
///
/// Under a linear output layer W, its own deltas are 1 or 0, and those of the layer before are W_kh * slope_h. W can
/// then be taken out of the sum over samples, so that these two layers cost no more for many outputs than for one.
/// They are called "factored" below.

#include <span>

#include "block_pass.hpp"
#include "pair_tables.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

template <class V, class T = lane<V>>
class gauss_newton {
public:
    /// The number of sums that describe the matrix.
    static constexpr size_t sum_count(std::span<const layer_shape> shapes) noexcept {
        size_t count = 0;
        for (size_t p = 0; p < shapes.size(); ++p) {
            for (size_t q = p; q < shapes.size(); ++q) {
                const size_t rows = neuron_pairs(shapes[p], shapes[q], shapes.back()).size();
                count += rows * input_pairs(shapes[p], shapes[q]).size();
            }
        }
        return count;
    }

    /// The numbers that `add_block` works in: every neuron's deltas for each output, unless all layers are factored,
    /// and then the pieces of the pair tables.
    static constexpr size_t scratch_size(std::span<const layer_shape> shapes) noexcept {
        size_t widest = 0;
        for (const layer_shape& layer : shapes) widest = larger(widest, larger(layer.inputs + 1, layer.neurons));
        const size_t delta_sets = is_factored(shapes.front(), shapes.back()) ? 0 : shapes.back().neurons;
        return (delta_sets * count_neurons(shapes) + pair_product<V>::scratch_columns(widest)) * stride;
    }

    /// Adds a block's share to the sums. The block must have run `forward` with slopes, and then `loss`.
    static constexpr void add_block(const block_pass<V>& block, const T* w, T* scratch, T* sums) noexcept {
        const layer& last = block.last;
        const size_t delta_sets = is_factored(block.layers[0], last) ? 0 : last.neurons;
        const size_t set_size = block.neurons * stride;
        T* deltas = scratch;
        T* pieces = scratch + delta_sets * set_size;
        const T* root_weights = block.root_weights();
        for (size_t k = 0; k < delta_sets; ++k) {
            set_output_deltas(block, k, root_weights, deltas + k * set_size + last.first_neuron * stride);
            block.backward(w, deltas + k * set_size);
        }

        for (const layer* p = block.layers; p <= &last; ++p) {
            const bool factored = is_factored(*p, last);
            if (factored && p != &last) weigh_slopes(block, *p, root_weights);
            const auto deltas_of = [&](const layer* of) -> const T* {
                if (!factored) return deltas + of->first_neuron * stride;
                return of == &last ? root_weights : block.slopes + of->first_neuron * stride;
            };
            for (const layer* q = p; q <= &last; ++q) {
                const pair_table<T> neurons{.pairs = neuron_pairs(*p, *q, last),
                                            .left = deltas_of(p),
                                            .right = deltas_of(q),
                                            .terms = factored ? 1 : last.neurons,
                                            .term_stride = set_size};
                const pair_table<T> inputs{.pairs = input_pairs(*p, *q),
                                           .left = block.values + p->first_input * stride,
                                           .right = block.values + q->first_input * stride};
                pair_product<V>::add(neurons, inputs, block.length, pieces, sums);
                sums += neurons.pairs.size() * inputs.pairs.size();
            }
        }
    }

    /// Writes scale * J^T J into the upper triangle of a row-major matrix. Entries below the diagonal may change too.
    static constexpr void expand(const block_pass<V>& block, const T* w, const T* sums, T scale, T* matrix,
                                 size_t row_length) noexcept {
        const layer& last = block.last;
        for (const layer* p = block.layers; p <= &last; ++p) {
            for (const layer* q = p; q <= &last; ++q) {
                const size_t height = neuron_pairs(*p, *q, last).size();
                const size_t width = input_pairs(*p, *q).size();
                const expansion part{.sums = sums,
                                     .steps = pair_product<V>::steps_for(height, width),
                                     .scale = scale,
                                     .output_weights = is_factored(*p, last) ? w + last.first_parameter : nullptr,
                                     .matrix = matrix,
                                     .row_length = row_length};
                if (p == q) {
                    expand_within(*p, last, part);
                } else {
                    expand_between(*p, *q, part);
                }
                sums += height * width;
            }
        }
    }

private:
    using layer = placed_layer<T>;
    static constexpr size_t lanes = lanes_in<V>;
    static constexpr size_t stride = block_pass<V>::stride;

    // In these functions the layers are elements of one array, so their addresses tell their order.

    template <class Layer>
    static constexpr bool is_factored(const Layer& p, const Layer& last) noexcept {
        return last.function == activation::purelin && &last - &p <= 1;
    }

    template <class Layer>
    static constexpr pair_list neuron_pairs(const Layer& p, const Layer& q, const Layer& last) noexcept {
        const bool factored = is_factored(p, last);
        return {.left = factored && &p == &last ? 1 : p.neurons,
                .right = factored && &q == &last ? 1 : q.neurons,
                .symmetric = &p == &q};
    }

    static constexpr pair_list input_pairs(const layer_shape& p, const layer_shape& q) noexcept {
        return {.left = inputs_and_bias(p), .right = inputs_and_bias(q), .symmetric = &p == &q};
    }

    static constexpr size_t inputs_and_bias(const layer_shape& p) noexcept { return p.inputs + (p.has_bias ? 1 : 0); }

    /// A factored layer's slopes stand in for its deltas, so they too must carry the samples' weights.
    static constexpr void weigh_slopes(const block_pass<V>& block, const layer& p, const T* root_weights) noexcept {
        // Under squared errors all are 1 but those of the padding, which only the last vector can have.
        const bool is_unweighted = root_weights == block.ones;
        if (is_unweighted && lanes == 1) return;
        const size_t first = is_unweighted ? block.length - lanes : 0;
        for (size_t n = 0; n < p.neurons; ++n) {
            T* slopes = block.slopes + (p.first_neuron + n) * stride;
            for (size_t r = first; r < block.length; r += lanes)
                store(slopes + r, load<V>(slopes + r) * load<V>(root_weights + r));
        }
    }

    /// The last layer's deltas for output k: its weighted slope at neuron k, and 0 at the others.
    static constexpr void set_output_deltas(const block_pass<V>& block, size_t k, const T* root_weights,
                                            T* deltas) noexcept {
        if (block.last.function == activation::softmax) return set_softmax_deltas(block, k, deltas);
        const T* slope = block.slopes + (block.last.first_neuron + k) * stride;
        for (size_t n = 0; n < block.last.neurons; ++n) {
            if (n == k) continue;
            for (size_t r = 0; r < block.length; r += lanes) store(deltas + n * stride + r, V{});
        }
        multiply<V>(deltas + k * stride, root_weights, slope, block.length);
    }

    /// The cross-entropy's curvature at the net inputs is diag(y) - y y^T. That is R^T R, where row k of R is
    /// sqrt(y_k) * (unit vector k - y), so these rows take the place of deltas.
    static constexpr void set_softmax_deltas(const block_pass<V>& block, size_t k, T* deltas) noexcept {
        const T* y = block.outputs();
        const T* y_k = y + k * stride;
        T* root = deltas + k * stride;  // holds sqrt(y_k) until the other columns are done
        for (size_t r = 0; r < block.length; ++r) root[r] = block.ones[r] * square_root(y_k[r]);
        for (size_t n = 0; n < block.last.neurons; ++n) {
            if (n == k) continue;
            for (size_t r = 0; r < block.length; r += lanes) {
                store(deltas + n * stride + r, -load<V>(root + r) * load<V>(y + n * stride + r));
            }
        }
        for (size_t r = 0; r < block.length; r += lanes) store(root + r, load<V>(root + r) * (T(1) - load<V>(y_k + r)));
    }

    /// The sums of two layers, and where their entries go.
    struct expansion {
        const T* sums;
        sum_steps steps;  ///< from one neuron pair to the next, and from one input pair to the next
        T scale;
        const T* output_weights;  ///< null unless they were taken out of the sums
        T* matrix;
        size_t row_length;
    };

    /// Writes the entries of each neuron h of p with each neuron g of a later layer q.
    static constexpr void expand_between(const layer& p, const layer& q, expansion part) noexcept {
        const bool factored = part.output_weights != nullptr;  // q is then the output layer
        const size_t step = part.steps.second;
        const size_t rows = inputs_and_bias(p);
        const size_t row_step = inputs_and_bias(q) * step;
        const size_t first_bias_p = p.first_parameter + p.weight_count();
        const size_t first_bias_q = q.first_parameter + q.weight_count();
        for (size_t g = 0; g < q.neurons; ++g) {
            const size_t weights_g = q.first_parameter + g * q.inputs;
            for (size_t h = 0; h < p.neurons; ++h) {
                // The neurons of a factored output layer all share the sums of one.
                const T* sums = part.sums + (factored ? h : h * q.neurons + g) * part.steps.first;
                const T scale = factored ? part.scale * part.output_weights[g * q.inputs + h] : part.scale;
                for (size_t i = 0; i < rows; ++i) {
                    const size_t parameter = i < p.inputs ? p.first_parameter + h * p.inputs + i : first_bias_p + h;
                    T* row = part.matrix + parameter * part.row_length;
                    size_t at = i * row_step;
                    for (size_t j = 0; j < q.inputs; ++j, at += step) row[weights_g + j] = scale * sums[at];
                    if (q.has_bias) row[first_bias_q + g] = scale * sums[at];
                }
            }
        }
    }

    /// Writes the entries of each two neurons h <= g of one layer.
    static constexpr void expand_within(const layer& p, const layer& last, expansion part) noexcept {
        const bool factored = part.output_weights != nullptr;
        const bool is_output = &p == &last;
        size_t pair = 0;
        for (size_t h = 0; h < p.neurons; ++h) {
            for (size_t g = h; g < p.neurons; ++g) {
                T factor = 1;
                if (factored) factor = is_output ? T(h == g) : shared_weight(last, part.output_weights, h, g);
                expand_neurons(p, h, g, part.sums + pair * part.steps.first, part.scale * factor, part);
                if (!(factored && is_output)) ++pair;
            }
        }
    }

    /// What was taken out of the sums for neurons h and g of the layer before a linear output layer.
    NETBAKE_INLINE static constexpr T shared_weight(const layer& last, const T* weights, size_t h, size_t g) noexcept {
        T sum = weights[h] * weights[g];
        for (size_t k = 1; k < last.neurons; ++k) sum += weights[k * last.inputs + h] * weights[k * last.inputs + g];
        return sum;
    }

    /// The sum for inputs i <= j stands both for (h, i) with (g, j) and for (h, j) with (g, i). Biases come after all
    /// weights, so they are columns of the upper triangle.
    NETBAKE_INLINE static constexpr void expand_neurons(const layer& p, size_t h, size_t g, const T* sums, T scale,
                                                        const expansion& part) noexcept {
        const size_t weights_h = p.first_parameter + h * p.inputs;
        const size_t weights_g = p.first_parameter + g * p.inputs;
        const size_t first_bias = p.first_parameter + p.inputs * p.neurons;
        T* rows_h = part.matrix + weights_h * part.row_length;
        T* rows_g = part.matrix + weights_g * part.row_length;
        size_t at = 0;
        for (size_t i = 0; i < p.inputs; ++i) {
            T* row = rows_h + i * part.row_length;
            row[weights_g + i] = scale * sums[at];
            at += part.steps.second;
            for (size_t j = i + 1; j < p.inputs; ++j, at += part.steps.second) {
                const T entry = scale * sums[at];
                row[weights_g + j] = entry;
                rows_h[j * part.row_length + weights_g + i] = entry;
            }
            if (!p.has_bias) continue;
            const T entry = scale * sums[at];
            at += part.steps.second;
            row[first_bias + g] = entry;
            rows_g[i * part.row_length + first_bias + h] = entry;
        }
        if (p.has_bias) part.matrix[(first_bias + h) * part.row_length + first_bias + g] = scale * sums[at];
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
