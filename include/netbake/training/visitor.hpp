#pragma once

/// One pass of a network over many samples, block by block. All that the batch trainers know of a network and its
/// samples comes from here. The tool derives a visitor that hides `visit` and `share` with versions on several threads.

#include <limits>
#include <span>

#include "block_pass.hpp"
#include "gauss_newton.hpp"
#include "samples.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Where a visit stores what it adds up besides the loss. J is the Jacobian of the outputs by the parameters, and e the
/// targets less the outputs.
template <class T>
struct wanted_sums {
    T* descent = nullptr;    ///< J^T e, one number for each parameter; null leaves it out
    T* curvature = nullptr;  ///< the sums of `gauss_newton`, in a visit WithCurvature, which needs `descent` too
};

/// What an earlier visit of the same samples has left in the block. It counts only where they all fit in one.
enum class block_contents {
    unknown,
    samples,
    outputs,  ///< and their slopes, at the same parameters
};

/// Work that a visit may leave out.
struct visit_shortcuts {
    block_contents known = block_contents::unknown;
    bool will_repeat = false;  ///< the next visit may count on block_contents::outputs
    /// Once the loss is above this, it may be returned as it stands.
    double loss_limit = std::numeric_limits<double>::max();
};

template <class V, class T = lane<V>>
struct visitor {
    using vector = V;

    block_pass<V> block;
    T* curvature_scratch;
    size_t size;            ///< the number of parameters
    size_t curvature_size;  ///< the number of sums in `wanted_sums::curvature`
    double block_loss = 0;  ///< of the last block that was run

    /// The workspace has the block's scratch, and then that of `gauss_newton` if any visit is WithCurvature.
    static constexpr visitor of(std::span<const layer_shape> layers, const placed_layer<T>* placed,
                                T* workspace) noexcept {
        return {.block = {.layers = placed, .depth = layers.size(), .values = workspace},
                .curvature_scratch = workspace + block_pass<V>::scratch_size(layers),
                .size = count_parameters(layers),
                .curvature_size = gauss_newton<V>::sum_count(layers)};
    }

    /// A visitor of the same network in another workspace, for another thread.
    constexpr visitor moved_to(T* workspace) const noexcept {
        return {.block = {.layers = block.layers, .depth = block.depth, .values = workspace, .huber = block.huber},
                .curvature_scratch = workspace + (curvature_scratch - block.values),
                .size = size,
                .curvature_size = curvature_size};
    }

    template <bool WithCurvature>
    constexpr void clear(wanted_sums<T> sums) const noexcept {
        if (sums.descent != nullptr) fill(sums.descent, 0, size);
        if constexpr (WithCurvature) fill(sums.curvature, 0, curvature_size);
    }

    /// Returns the summed loss, at the parameters w, of the samples from `first` up to `end`. Sets the wanted sums.
    template <bool WithCurvature = false, sample_source Samples>
    constexpr double visit(const Samples& samples, size_t first, size_t end, const T* w, wanted_sums<T> sums = {},
                           const visit_shortcuts& shortcuts = {}) noexcept {
        clear<WithCurvature>(sums);
        const bool wants_descent = sums.descent != nullptr;
        const bool is_one_block = end - first <= block.capacity;
        const block_contents known = is_one_block ? shortcuts.known : block_contents::unknown;
        double loss = 0;
        for (size_t start = first; start < end && !(loss > shortcuts.loss_limit); start += block.capacity) {
            if (known == block_contents::unknown) block.take(samples, start, smaller(block.capacity, end - start));
            if (known != block_contents::outputs) {
                block.forward(w, wants_descent || (is_one_block && shortcuts.will_repeat));
                block_loss = block.loss();
            }
            loss += block_loss;
            if (wants_descent) block.add_descent(w, sums.descent);
            if constexpr (WithCurvature) gauss_newton<V>::add_block(block, w, curvature_scratch, sums.curvature);
        }
        return loss;
    }

    /// Calls f(first, end) on stretches that cover `count` independent items, each of which takes about `cost_of_item`
    /// multiply-adds. Without threads that is one stretch.
    template <class F>
    constexpr void share(size_t count, size_t /*cost_of_item*/, F f) const noexcept {
        f(0, count);
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
