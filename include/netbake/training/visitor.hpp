#pragma once

#include "gauss_newton.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// What one visit to the samples adds up, besides the loss. A null pointer leaves that part out.
template <class T>
struct wanted_sums {
    T* descent = nullptr;    ///< J^T e
    T* curvature = nullptr;  ///< the sums of gauss_newton
};

/// Runs a network over samples, block by block. Samples offer size(), input(q) and target(q).
template <class V, class T = lane<V>>
struct visitor {
    using vector = V;

    block_pass<V> block;
    T* curvature_scratch;
    size_t size;  ///< the number of parameters
    size_t curvature_size;

    /// The workspace has the block's scratch, and then that of gauss_newton if it is needed.
    static constexpr visitor of(std::span<const layer_shape> layers, const placed_layer<T>* placed,
                                T* workspace) noexcept {
        return {{.layers = placed, .depth = layers.size(), .values = workspace},
                workspace + block_pass<V>::scratch_size(layers),
                count_parameters(layers),
                gauss_newton<V>::sum_count(layers)};
    }

    constexpr visitor moved_to(T* workspace) const noexcept {
        return {{.layers = block.layers, .depth = block.depth, .values = workspace},
                workspace + (curvature_scratch - block.values),
                size,
                curvature_size};
    }

    template <bool WithCurvature>
    constexpr void clear(wanted_sums<T> sums) const noexcept {
        if (sums.descent != nullptr) fill(sums.descent, 0, size);
        if constexpr (WithCurvature) fill(sums.curvature, 0, curvature_size);
    }

    /// Returns the summed loss of samples `first` to `end`.
    template <bool WithCurvature = false, class Rows>
    constexpr double visit(const Rows& samples, size_t first, size_t end, const T* w,
                           wanted_sums<T> sums = {}) noexcept {
        clear<WithCurvature>(sums);
        double loss = 0;
        for (; first < end; first += block.capacity) {
            block.take(samples, first, kernels::smaller(block.capacity, end - first));
            block.forward(w, sums.descent != nullptr);
            loss += block.loss();
            if (sums.descent != nullptr) block.add_descent(w, sums.descent);
            if constexpr (WithCurvature) gauss_newton<V>::add_block(block, w, curvature_scratch, sums.curvature);
        }
        return loss;
    }

    /// Calls f(first, end) on independent items. A visitor with threads would divide them.
    template <class F>
    constexpr void share(size_t count, size_t /*cost_of_item*/, F f) const noexcept {
        f(0, count);
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
