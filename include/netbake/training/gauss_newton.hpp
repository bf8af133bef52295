#pragma once

/// The Gauss-Newton matrix J^T J, from the structure of the network instead of from J.
///
/// Let x be the inputs of a layer, and d_k its deltas for output k. The entry for weights (h, i) and (g, j) is the
/// sum over samples of (sum over k of d_kh * d_kg) * (x_i * x_j). So the block of two layers is one matrix product
/// of a table of neuron pairs with a table of input pairs. The outputs are summed before that product, and within one
/// layer both tables are symmetric, which leaves a quarter of the entries to compute.
///
/// Under a linear output layer W, the last two layers' deltas are W_kh * slope_h and a constant. W then comes out of
/// the sum over samples, and their blocks cost no more for many outputs than for one.

#include "block_pass.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// The pairs (a, b) of two lists. Of a list with itself, only those with a <= b.
struct pair_list {
    size_t left, right;
    bool symmetric;

    constexpr size_t size() const noexcept { return symmetric ? left * (left + 1) / 2 : left * right; }
};

/// Walks a pair_list in order.
struct pair_cursor {
    pair_list list;
    size_t a = 0, b = 0;

    constexpr void advance() noexcept {
        if (++b == list.right) ++a, b = list.symmetric ? a : 0;
    }
};

template <class V, class T = lane<V>>
struct gauss_newton {
    using pass = block_pass<V>;
    static constexpr size_t lanes = lanes_in<V>, stride = pass::stride;
    /// The shorter pair table is built in pieces for the second-level cache, and the longer in pieces for the first.
    static constexpr size_t long_piece = lanes == 1 ? 12 : 192, short_piece = 12;

    /// Whether the blocks of p with itself and later layers leave out the output layer's weights.
    template <class Layer>
    static constexpr bool is_factored(const Layer& p, const Layer& last) noexcept {
        return last.function == activation::purelin && &last - &p <= 1;
    }
    template <class Layer>
    static constexpr pair_list neuron_pairs(const Layer& p, const Layer& q, const Layer& last) noexcept {
        const bool factored = is_factored(p, last);
        return {factored && &p == &last ? 1 : p.neurons, factored && &q == &last ? 1 : q.neurons, &p == &q};
    }
    static constexpr pair_list input_pairs(const layer_shape& p, const layer_shape& q) noexcept {
        return {p.inputs + (p.has_bias ? 1 : 0), q.inputs + (q.has_bias ? 1 : 0), &p == &q};
    }

    /// The number of sums that describe the matrix.
    static constexpr size_t sum_count(std::span<const layer_shape> shapes) noexcept {
        size_t count = 0;
        for (size_t l = 0; l < shapes.size(); ++l) {
            for (size_t m = l; m < shapes.size(); ++m) {
                count +=
                    neuron_pairs(shapes[l], shapes[m], shapes.back()).size() * input_pairs(shapes[l], shapes[m]).size();
            }
        }
        return count;
    }

    static constexpr size_t scratch_size(std::span<const layer_shape> shapes) noexcept {
        const size_t delta_sets = is_factored(shapes.front(), shapes.back()) ? 0 : shapes.back().neurons;
        return (table_columns(shapes) + delta_sets * count_neurons(shapes)) * stride;
    }

    /// After the block's `loss`: adds its share to the sums.
    static constexpr void add_block(const pass& block, const T* w, T* scratch, T* sums) noexcept {
        T* deltas = std::exchange(
            scratch,
            scratch + (is_factored(*block.layers, block.last) ? 0 : block.last.neurons * block.neurons * stride));
        const size_t outputs = block.last.neurons, per_output = block.neurons * stride;
        for (size_t k = 0; k < outputs && !is_factored(*block.layers, block.last); ++k) {
            seed_deltas(block, k, deltas + k * per_output + block.last.neuron * stride);
            block.backward(w, deltas + k * per_output);
        }
        for (const placed_layer<T>*p = block.layers, *end = p + block.depth; p != end; ++p) {
            const bool factored = is_factored(*p, block.last);
            if (factored && p != &block.last) {
                // Padding must count for nothing.
                for (T* slopes = block.slopes + p->neuron * stride; slopes != block.slopes + p[1].neuron * stride;
                     slopes += stride)
                    multiply<V>(slopes, slopes, block.ones, block.length);
            }
            const auto columns = [&](const placed_layer<T>* of) {
                return !factored           ? deltas + of->neuron * stride
                       : of == &block.last ? block.ones
                                           : block.slopes + of->neuron * stride;
            };
            for (const placed_layer<T>* q = p; q != end; ++q) {
                const factors neurons{neuron_pairs(*p, *q, block.last), columns(p), columns(q), factored ? 1 : outputs,
                                      per_output};
                const factors inputs{input_pairs(*p, *q), block.values + p->input * stride,
                                     block.values + q->input * stride, 1, 0};
                add_product(neurons, inputs, block.length, scratch, sums);
                sums += neurons.pairs.size() * inputs.pairs.size();
            }
        }
    }

    /// Writes scale * J^T J into the upper triangle of a matrix.
    static constexpr void expand(const pass& block, const T* w, const T* sums, T scale, T* matrix,
                                 size_t row_length) noexcept {
        const placed_layer<T>& last = block.last;
        for (const placed_layer<T>*p = block.layers, *end = p + block.depth; p != end; ++p) {
            for (const placed_layer<T>* q = p; q != end; ++q) {
                const size_t width = input_pairs(*p, *q).size();
                const bool factored = is_factored(*p, last);
                size_t index = 0;
                for (pair_cursor pair{{p->neurons, q->neurons, p == q}}; pair.a < p->neurons; pair.advance(), ++index) {
                    const size_t row = !factored || q != &last ? index : p == q ? 0 : pair.a;
                    const T factor = factored ? scale * output_factor(last, w, *p, *q, pair.a, pair.b) : scale;
                    if (p == q)
                        expand_within(*p, pair.a, pair.b, sums + row * width, factor, matrix, row_length);
                    else
                        expand_between(*p, *q, pair.a, pair.b, sums + row * width, factor, matrix, row_length);
                }
                sums += neuron_pairs(*p, *q, last).size() * width;
            }
        }
    }

private:
    static constexpr size_t table_columns(std::span<const layer_shape> shapes) noexcept {
        size_t widest = 0;
        for (const layer_shape& layer : shapes)
            widest =
                kernels::larger(widest, kernels::smaller(kernels::larger(layer.inputs + 1, layer.neurons), long_piece));
        return short_piece + kernels::smaller(widest * widest, long_piece);
    }

    /// A pair table before it is built: entry (a, b) is the sum over its terms of left column a times right column b.
    struct factors {
        pair_list pairs;
        const T *left, *right;
        size_t terms, term_stride;
    };

    /// What a factored block leaves out, for neuron h of p and neuron g of q.
    static constexpr T output_factor(const placed_layer<T>& last, const T* w, const placed_layer<T>& p,
                                     const placed_layer<T>& q, size_t h, size_t g) noexcept {
        if (&p == &last) return h == g ? 1 : 0;
        w += last.parameters;
        if (&q == &last) return w[g * last.inputs + h];
        T sum = 0;
        for (size_t k = 0; k < last.neurons; ++k, w += last.inputs) sum += w[h] * w[g];
        return sum;
    }

    /// The last layer's deltas for output k. For a softmax they are row k of a square root of diag y - y y^T.
    static constexpr void seed_deltas(const pass& block, size_t k, T* out) noexcept {
        const T* y = block.outputs();
        const T* slope = block.slopes + (block.last.neuron + k) * stride;
        const bool is_softmax = block.last.function == activation::softmax;
        T* own = out + k * stride;
        for (size_t r = 0; r < block.length; ++r)
            own[r] = block.ones[r] * (is_softmax ? square_root(y[k * stride + r]) : slope[r]);
        for (size_t n = 0; n < block.last.neurons; ++n) {
            for (size_t r = 0; n != k && r < block.length; r += lanes) {
                store(out + n * stride + r, is_softmax ? -load<V>(own + r) * load<V>(y + n * stride + r) : V{});
            }
        }
        for (size_t r = 0; is_softmax && r < block.length; ++r) own[r] *= 1 - y[k * stride + r];
    }

    static constexpr void build_piece(const factors& table, pair_cursor& pair, size_t count, size_t length,
                                      T* out) noexcept {
        for (const T* end = out + count * stride; out != end; out += stride, pair.advance()) {
            const T *left = table.left + pair.a * stride, *right = table.right + pair.b * stride;
            multiply<V>(out, left, right, length);
            for (size_t k = 1; k < table.terms; ++k) {
                left += table.term_stride, right += table.term_stride;
                for (size_t r = 0; r < length; r += lanes)
                    store(out + r, load<V>(out + r) + load<V>(left + r) * load<V>(right + r));
            }
        }
    }

    static constexpr void add_product(const factors& neurons, const factors& inputs, size_t length, T* scratch,
                                      T* sums) noexcept {
        const size_t width = inputs.pairs.size();
        const bool keeps_neurons = neurons.pairs.size() < width;
        const factors &kept = keeps_neurons ? neurons : inputs, &passing = keeps_neurons ? inputs : neurons;
        T *few = scratch, *many = scratch + short_piece * stride;
        pair_cursor kept_pair{kept.pairs};
        for (size_t a = 0; a < kept.pairs.size(); a += long_piece) {
            const size_t held = kernels::smaller(long_piece, kept.pairs.size() - a);
            build_piece(kept, kept_pair, held, length, many);
            pair_cursor passing_pair{passing.pairs};
            for (size_t b = 0; b < passing.pairs.size(); b += short_piece) {
                const size_t count = kernels::smaller(short_piece, passing.pairs.size() - b);
                build_piece(passing, passing_pair, count, length, few);
                keeps_neurons ? add_dots<V>(sums + a * width + b, width, many, held, few, count, length, stride)
                              : add_dots<V>(sums + b * width + a, width, few, count, many, held, length, stride);
            }
        }
    }

    static constexpr size_t place(const placed_layer<T>& layer, size_t neuron, size_t factor) noexcept {
        return layer.parameters +
               (factor < layer.inputs ? neuron * layer.inputs + factor : layer.inputs * layer.neurons + neuron);
    }

    static constexpr void expand_between(const placed_layer<T>& p, const placed_layer<T>& q, size_t h, size_t g,
                                         const T* sums, T scale, T* matrix, size_t row_length) noexcept {
        const size_t weights = place(q, g, 0), bias = place(q, g, q.inputs);
        for (size_t i = 0, count = p.factors(); i < count; ++i) {
            T* row = matrix + place(p, h, i) * row_length;
            for (size_t j = 0; j < q.inputs; ++j) row[weights + j] = scale * *sums++;
            if (q.has_bias) row[bias] = scale * *sums++;
        }
    }

    /// One sum stands for (h, i) with (g, j), and for (h, j) with (g, i). Biases come after all weights.
    static constexpr void expand_within(const placed_layer<T>& p, size_t h, size_t g, const T* sums, T scale, T* matrix,
                                        size_t row_length) noexcept {
        const size_t top = place(p, h, 0), side = place(p, g, 0), top_bias = place(p, h, p.inputs),
                     side_bias = place(p, g, p.inputs);
        for (size_t i = 0; i < p.inputs; ++i) {
            for (size_t j = i; j < p.inputs; ++j)
                matrix[(top + i) * row_length + side + j] = matrix[(top + j) * row_length + side + i] = scale * *sums++;
            if (p.has_bias)
                matrix[(top + i) * row_length + side_bias] = matrix[(side + i) * row_length + top_bias] =
                    scale * *sums++;
        }
        if (p.has_bias) matrix[top_bias * row_length + side_bias] = scale * *sums;
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
