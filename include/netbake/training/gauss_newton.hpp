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
/// entries to compute. The sums are stored for each p <= q in turn, with a row for each neuron pair.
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
        for (size_t k = 0; k < delta_sets; ++k) {
            set_output_deltas(block, k, deltas + k * set_size + last.first_neuron * stride);
            block.backward(w, deltas + k * set_size);
        }

        for (const layer* p = block.layers; p <= &last; ++p) {
            const bool factored = is_factored(*p, last);
            if (factored && p != &last) zero_slopes_of_padding(block, *p);
            const auto deltas_of = [&](const layer* of) -> const T* {
                if (!factored) return deltas + of->first_neuron * stride;
                return of == &last ? block.ones : block.slopes + of->first_neuron * stride;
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
            const bool factored = is_factored(*p, last);
            for (const layer* q = p; q <= &last; ++q) {
                const size_t width = input_pairs(*p, *q).size();
                const pair_list all_pairs{.left = p->neurons, .right = q->neurons, .symmetric = p == q};
                size_t pair_number = 0;
                for (pair_cursor pair{all_pairs}; pair.a < p->neurons; pair.advance()) {
                    // The neurons of a factored output layer all share the sums of one.
                    size_t row = pair_number++;
                    if (factored && q == &last) row = p == q ? 0 : pair.a;
                    const T factor = factored ? scale * output_factor(last, w, *p, *q, pair.a, pair.b) : scale;
                    if (p == q) {
                        expand_within(*p, pair.a, pair.b, sums + row * width, factor, matrix, row_length);
                    } else {
                        expand_between(*p, *q, pair.a, pair.b, sums + row * width, factor, matrix, row_length);
                    }
                }
                sums += neuron_pairs(*p, *q, last).size() * width;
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

    /// A factored layer's slopes stand in for its deltas, so they too must be zero where there is no sample.
    static constexpr void zero_slopes_of_padding(const block_pass<V>& block, const layer& p) noexcept {
        for (size_t n = 0; n < p.neurons; ++n) {
            T* slopes = block.slopes + (p.first_neuron + n) * stride;
            multiply<V>(slopes, slopes, block.ones, block.length);
        }
    }

    /// The last layer's deltas for output k: its slope at neuron k, and 0 at the others.
    static constexpr void set_output_deltas(const block_pass<V>& block, size_t k, T* deltas) noexcept {
        if (block.last.function == activation::softmax) return set_softmax_deltas(block, k, deltas);
        const T* slope = block.slopes + (block.last.first_neuron + k) * stride;
        for (size_t n = 0; n < block.last.neurons; ++n) {
            if (n == k) continue;
            for (size_t r = 0; r < block.length; r += lanes) store(deltas + n * stride + r, V{});
        }
        multiply<V>(deltas + k * stride, block.ones, slope, block.length);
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

    /// What was taken out of the sums of factored layers, for neuron h of p and neuron g of q.
    static constexpr T output_factor(const layer& last, const T* w, const layer& p, const layer& q, size_t h,
                                     size_t g) noexcept {
        if (&p == &last) return h == g ? 1 : 0;
        const T* weights = w + last.first_parameter;
        if (&q == &last) return weights[g * last.inputs + h];
        T sum = 0;
        for (size_t k = 0; k < last.neurons; ++k) sum += weights[k * last.inputs + h] * weights[k * last.inputs + g];
        return sum;
    }

    static constexpr size_t first_weight(const layer& p, size_t neuron) noexcept {
        return p.first_parameter + neuron * p.inputs;
    }

    static constexpr size_t bias_of(const layer& p, size_t neuron) noexcept {
        return p.first_parameter + p.inputs * p.neurons + neuron;
    }

    /// Writes the entries of neuron h of p with neuron g of a later layer q.
    static constexpr void expand_between(const layer& p, const layer& q, size_t h, size_t g, const T* sums, T scale,
                                         T* matrix, size_t row_length) noexcept {
        const size_t weights_h = first_weight(p, h);
        const size_t weights_g = first_weight(q, g);
        const size_t bias_g = bias_of(q, g);
        const size_t rows = inputs_and_bias(p);
        for (size_t i = 0; i < rows; ++i) {
            T* row = matrix + (i < p.inputs ? weights_h + i : bias_of(p, h)) * row_length;
            for (size_t j = 0; j < q.inputs; ++j) row[weights_g + j] = scale * *sums++;
            if (q.has_bias) row[bias_g] = scale * *sums++;
        }
    }

    /// Writes the entries of neurons h <= g of one layer. The sum for inputs i <= j stands both for (h, i) with (g, j)
    /// and for (h, j) with (g, i). Biases come after all weights, so they are columns of the upper triangle.
    static constexpr void expand_within(const layer& p, size_t h, size_t g, const T* sums, T scale, T* matrix,
                                        size_t row_length) noexcept {
        const size_t weights_h = first_weight(p, h);
        const size_t weights_g = first_weight(p, g);
        const size_t bias_h = bias_of(p, h);
        const size_t bias_g = bias_of(p, g);
        for (size_t i = 0; i < p.inputs; ++i) {
            T* row = matrix + (weights_h + i) * row_length;
            for (size_t j = i; j < p.inputs; ++j) {
                const T entry = scale * *sums++;
                row[weights_g + j] = entry;
                matrix[(weights_h + j) * row_length + weights_g + i] = entry;
            }
            if (!p.has_bias) continue;
            const T entry = scale * *sums++;
            row[bias_g] = entry;
            matrix[(weights_g + i) * row_length + bias_h] = entry;
        }
        if (p.has_bias) matrix[bias_h * row_length + bias_g] = scale * *sums;
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
