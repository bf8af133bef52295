#ifndef NETBAKE_DETAIL_BAKED_STEPS_HPP
#define NETBAKE_DETAIL_BAKED_STEPS_HPP

/// The calls of a baked network, which chain the same steps that the generator would print.
///
/// This file is compiled once for each instruction set (see wider_copy.hpp). `kernels::` and `detail::` then name that
/// copy's own, so every call that takes a vector or the weights spells one of them out.

#include <algorithm>
#include <boost/hana/at.hpp>
#include <boost/hana/basic_tuple.hpp>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include "../activations.hpp"
#include "../kernels/columns/dense.hpp"
#include "../kernels/columns/softmax.hpp"
#include "../kernels/functions/pairwise_multiply.hpp"
#include "../kernels/functions/pairwise_subtract.hpp"
#include "../kernels/rows/each.hpp"
#include "../kernels/rows/grouped_kernel.hpp"
#include "../kernels/rows/single_neuron_kernel.hpp"
#include "../kernels/rows/small_kernel.hpp"
#include "../kernels/rows/softmax.hpp"
#include "../kernels/rows/zero_skipping_kernel.hpp"
#include "../kernels/tangents/dense.hpp"
#include "../kernels/tangents/row_sums.hpp"
#include "../kernels/tangents/slope.hpp"
#include "packed_network.hpp"
#include "plan.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// The type of each `row_kernel`, in its order.
template <row_kernel Kind>
using kernel_type =
    std::tuple_element_t<static_cast<size_t>(Kind),
                         std::tuple<kernels::small_kernel, kernels::single_neuron_kernel, kernels::grouped_kernel,
                                    kernels::wide_kernel, kernels::zero_skipping_kernel>>;

/// A Network, as kernels/rows/pass.hpp defines it, over the packed weights of a typed one.
template <class Network, class = std::make_index_sequence<Network::layers.size()>>
class baked_steps;

template <class Network, size_t... L>
class baked_steps<Network, std::index_sequence<L...>> {
    using T = typename Network::scalar;
    static constexpr size_t layer_count = sizeof...(L);
    static constexpr size_t widest_layer = std::max({Network::layers[L].neurons...});
    static constexpr bool ends_in_softmax = Network::layers.back().function == activation::softmax;

    static constexpr size_t padded_bytes(size_t width) noexcept {
        return kernels::padded_width(width, sizeof(T)) * sizeof(T);
    }

public:
    using number = T;
    static constexpr size_t inputs = Network::input_count;
    static constexpr size_t outputs = Network::output_count;
    static constexpr bool by_columns = plan_by_columns(Network::layers, sizeof(T));
    static constexpr size_t buffer_width = std::max(widest_layer, by_columns ? inputs : 0);
    static constexpr size_t row_bytes = 2 * buffer_width * sizeof(T);

    NETBAKE_INLINE constexpr explicit baked_steps(const packed_layers<Network>& net) noexcept : net_(&net) {}

    /// Two buffers take turns: each layer reads one, and writes the other.
    template <class Pass>
    NETBAKE_INLINE constexpr void operator()(Pass pass, const T* x, T* y) const noexcept {
        typename Pass::template buffer<buffer_width> first;
        typename Pass::template buffer<buffer_width> second;
        run_from<0>(pass, kernels::read_inputs<inputs>(pass, x, second), first, second, y);
    }

    /// First the values of the row, keeping each layer's slopes. Then the tangents, a block of inputs at a time.
    template <class Pass>
    NETBAKE_INLINE constexpr void jacobian(Pass pass, const T* x, T* y, T* dy_dx) const noexcept {
        boost::hana::basic_tuple<typename Pass::template buffer<Network::layers[L].neurons>...> slopes;
        typename Pass::template buffer<widest_layer> net_inputs;
        typename Pass::template buffer<widest_layer> values;
        const auto results = keep_slopes_from<0>(pass, kernels::row_view<T, inputs>{x}, net_inputs, values, slopes);
        kernels::write_outputs(pass, results, y);

        constexpr size_t value_bytes =
            (padded_bytes(Network::layers[L].neurons) + ...) + 2 * padded_bytes(widest_layer);
        constexpr size_t tangent_bytes = 2 * padded_bytes(widest_layer) + (ends_in_softmax ? padded_bytes(outputs) : 0);
        const auto run_block = [&]<class Block>(Block block, auto units) NETBAKE_INLINE {
            typename Block::template buffer<widest_layer> first;
            typename Block::template buffer<widest_layer> second;
            const auto tangents = tangents_from<0>(block, units, first, second, slopes);
            if constexpr (ends_in_softmax) {
                auto& free = layer_count % 2 == 0 ? first : second;
                typename Block::template buffer<outputs> spare;
                const auto shares = kernels::repeated(results);
                kernels::write_tangents(block, units, softmax_tangents(block, shares, tangents, free, spare), y, dy_dx);
            } else {
                kernels::write_tangents(block, units, tangents, y, dy_dx);
            }
        };
        kernels::for_each_tangent_block<inputs, value_bytes, tangent_bytes>(pass, run_block);
    }

private:
    /// A type knows neither its weights nor its inputs, so it cannot tell whether a tail's digits are needed.
    template <size_t K, class Definition = definition_of<Network::layers[K].function>>
    using formula_of = std::conditional_t<K + 1 == layer_count || Definition::hidden_formula_loses_tail,
                                          formula_in<T, Definition>, hidden_formula_in<T, Definition>>;

    template <size_t K>
    static constexpr bool is_linear = std::is_same_v<formula_of<K>, kernels::purelin>;

    /// The kernels' view of layer K. Tangents have no zeros to skip, even after a ReLU.
    template <size_t K, bool ForTangents = false>
    NETBAKE_INLINE constexpr auto describe() const noexcept {
        constexpr layer_shape shape = Network::layers[K];
        constexpr size_t group = packed_layer<Network, K>::order.group;
        constexpr bool follows_relu = K > 0 && Network::layers[K > 0 ? K - 1 : 0].function == activation::relu;
        using kernel = kernel_type<kernel_for(shape, sizeof(T), follows_relu && !ForTangents)>;
        const auto& arrays = boost::hana::at_c<K>(net_->layers);
        return kernels::dense_layer<kernel, T, shape.inputs, shape.neurons, group>{arrays.weights, arrays.bias};
    }

    template <size_t K, class Pass, class In, class Buffer>
    NETBAKE_INLINE constexpr void run_from(Pass pass, In in, Buffer& free, Buffer& taken, T* y) const noexcept {
        if constexpr (K < layer_count) {
            const auto layer = describe<K>();
            run_from<K + 1>(pass, kernels::dense(pass, layer, formula_of<K>{}, in, free), taken, free, y);
        } else if constexpr (ends_in_softmax) {
            kernels::write_outputs(pass, kernels::softmax(pass, in, free), y);
        } else {
            kernels::write_outputs(pass, in, y);
        }
    }

    /// Returns the network's outputs. `in` lies in `taken`, or in the caller's array.
    template <size_t K, class Pass, class In, class Buffer, class Slopes>
    NETBAKE_INLINE constexpr auto keep_slopes_from(Pass pass, In in, Buffer& free, Buffer& taken,
                                                   Slopes& slopes) const noexcept {
        if constexpr (K < layer_count) {
            const auto net_input = kernels::dense(pass, describe<K>(), kernels::purelin{}, in, free);
            if constexpr (is_linear<K>) {
                return keep_slopes_from<K + 1>(pass, net_input, taken, free, slopes);
            } else {
                const auto value = kernels::each(pass, formula_of<K>{}, taken, net_input);
                kernels::each(pass, kernels::slope_of<formula_of<K>>{}, boost::hana::at_c<K>(slopes), net_input, value);
                return keep_slopes_from<K + 1>(pass, value, free, taken, slopes);
            }
        } else if constexpr (ends_in_softmax) {
            return kernels::softmax(pass, in, free);
        } else {
            return in;
        }
    }

    /// Returns the tangents of the last layer's values, before any softmax.
    template <size_t K, class Block, class In, class Buffer, class Slopes>
    NETBAKE_INLINE constexpr auto tangents_from(Block block, In in, Buffer& free, Buffer& taken,
                                                const Slopes& slopes) const noexcept {
        if constexpr (K == layer_count) {
            return in;
        } else {
            const auto layer = describe<K, true>();
            if constexpr (is_linear<K>) {
                return tangents_from<K + 1>(block, kernels::dense_tangents(block, layer, in, free), taken, free,
                                            slopes);
            } else {
                const kernels::row_view<T, Network::layers[K].neurons, 0, true> gains{
                    boost::hana::at_c<K>(slopes).data};
                return tangents_from<K + 1>(block, kernels::dense_tangents(block, layer, in, free, gains), taken, free,
                                            slopes);
            }
        }
    }

    /// Where y is the softmax of x, dy = y * (dx - sum(y * dx)).
    template <class Block, class Shares, class In, class Buffer, class Spare>
    NETBAKE_INLINE static constexpr auto softmax_tangents(Block block, Shares y, In dx, Buffer& free,
                                                          Spare& spare) noexcept {
        const auto weighted = kernels::each(block, kernels::pairwise_multiply{}, free, y, dx);
        const auto mean = kernels::row_sums(block, 1, weighted, spare);
        const auto centred = kernels::each(block, kernels::pairwise_subtract{}, free, dx, mean);
        return kernels::each(block, kernels::pairwise_multiply{}, spare, y, centred);
    }

    const packed_layers<Network>* net_;
};

template <class Network, class T>
constexpr void run_one(const packed_layers<Network>& net, const T* x, T* y) noexcept {
    kernels::run_row(baked_steps<Network>(net), x, y);
}

template <class Network, class T>
void run_batch(const packed_layers<Network>& net, const T* x, T* y, size_t rows) noexcept {
    const baked_steps<Network> steps(net);
    if constexpr (baked_steps<Network>::by_columns) {
        kernels::run_by_columns(steps, x, y, rows);
    } else {
        kernels::run_by_rows(steps, x, y, rows);
    }
}

template <class Network, class T>
constexpr void run_jacobian(const packed_layers<Network>& net, const T* x, T* y, T* dy_dx) noexcept {
    const baked_steps<Network> steps(net);
    if (std::is_constant_evaluated()) {
        steps.jacobian(kernels::row_pass<T, 1, 1, 1, true>{}, x, y, dy_dx);
    } else {
        steps.jacobian(kernels::row_pass<T>{}, x, y, dy_dx);
    }
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake

#endif
