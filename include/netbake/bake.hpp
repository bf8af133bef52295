#pragma once

#include <bit>
#include <boost/hana/at.hpp>
#include <boost/hana/basic_tuple.hpp>

#include "detail/plan.hpp"
#include "kernels/columns.hpp"
#include "kernels/dual.hpp"
#include "network.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {

namespace detail {

template <class Network, size_t L>
struct packed_layer {
    using T = typename Network::scalar;
    static constexpr layer_shape shape = Network::layers[L];
    using type =
        kernels::dense_layer<T, shape.inputs, shape.neurons, formula<T, shape.function>, plan_group(shape, sizeof(T))>;
};

template <class Network, class = std::make_index_sequence<Network::layers.size()>>
struct packed_network;

/// A network's layers in the form that the kernels run, as the generator would print them.
template <class Network, size_t... L>
struct packed_network<Network, std::index_sequence<L...>> {
    using T = typename Network::scalar;
    using number = T;
    static constexpr size_t inputs = Network::input_count, outputs = Network::output_count;
    static constexpr bool by_columns = plan_by_columns(Network::layers, sizeof(T));
    static constexpr size_t widest = std::max({by_columns ? inputs : 0, Network::layers[L].neurons...});
    static constexpr size_t buffered = 2 * widest;

    boost::hana::basic_tuple<typename packed_layer<Network, L>::type...> layers{};

    constexpr explicit packed_network(const Network& net) noexcept {
        const T* parameters = net.parameters.data();
        (take(Network::layers[L], parameters, boost::hana::at_c<L>(layers)), ...);
    }

    template <class Layer>
    static constexpr void take(layer_shape shape, const T*& parameters, Layer& layer) noexcept {
        pack(Layer::layout, parameters, layer.weights);
        if (shape.has_bias) copy(layer.bias, parameters + shape.weight_count(), shape.neurons);
        parameters += shape.parameter_count();
    }

    template <class Pass>
    NETBAKE_INLINE constexpr void operator()(Pass pass, const T* x, T* y) const noexcept {
        typename Pass::template buffer<widest> a, b;
        run_from<0>(pass, kernels::read_inputs<inputs>(pass, x, b), a, b, y);
    }

    template <size_t First, class Pass, class In, class Buffer>
    NETBAKE_INLINE constexpr void run_from(Pass pass, In in, Buffer& free, Buffer& taken, T* y) const noexcept {
        if constexpr (First < sizeof...(L)) {
            run_from<First + 1>(pass, kernels::dense(pass, boost::hana::at_c<First>(layers), in, free), taken, free, y);
        } else if constexpr (Network::layers.back().function == activation::softmax) {
            kernels::write_outputs(pass, kernels::softmax(pass, in, free), y);
        } else {
            kernels::write_outputs(pass, in, y);
        }
    }
};

}  // namespace detail

/// A network for inference only, with its weights packed for SIMD. It runs the same kernels as emitted code.
template <class Network>
class baked {
public:
    using scalar = typename Network::scalar;
    static constexpr std::size_t input_count = Network::input_count, output_count = Network::output_count;

    constexpr explicit baked(const Network& net) noexcept : packed_(net) {}

    constexpr void predict(const scalar* x, scalar* y) const noexcept { kernels::run_one(packed_, x, y); }

    constexpr std::array<scalar, output_count> predict(const values<scalar, input_count>& x) const noexcept {
        std::array<scalar, output_count> y;
        predict(x.data(), y.data());
        return y;
    }

    constexpr std::array<scalar, output_count> operator()(const values<scalar, input_count>& x) const noexcept {
        return predict(x);
    }

    /// x and y are row-major.
    constexpr void predict_batch(const scalar* x, scalar* y, std::size_t rows) const noexcept {
        if (std::is_constant_evaluated()) {
            for (std::size_t row = 0; row < rows; ++row) predict(x + row * input_count, y + row * output_count);
        } else if constexpr (packed::by_columns) {
            kernels::run_by_columns(packed_, x, y, rows);
        } else {
            kernels::run_by_rows(packed_, x, y, rows);
        }
    }

    /// Also gives y. dy_dx has a row of input_count derivatives for each output.
    constexpr void jacobian(const scalar* x, scalar* y, scalar* dy_dx) const noexcept {
        kernels::run_jacobian(packed_, x, y, dy_dx);
    }

    /// The derivative of output k by input i is at [k][i].
    constexpr auto jacobian(const values<scalar, input_count>& x) const noexcept {
        std::array<scalar, output_count> y;
        std::array<scalar, output_count * input_count> dy_dx;
        jacobian(x.data(), y.data(), dy_dx.data());
        return std::bit_cast<std::array<std::array<scalar, input_count>, output_count>>(dy_dx);
    }

private:
    using packed = detail::packed_network<Network>;
    packed packed_;
};

template <class T, class... Shape>
constexpr baked<network<T, Shape...>> bake(const network<T, Shape...>& net) noexcept {
    return baked<network<T, Shape...>>(net);
}

/// Packs the weights for this one call. In a loop, bake once and call that `jacobian`.
template <class T, class... Shape>
constexpr auto jacobian(const network<T, Shape...>& net,
                        const std::type_identity_t<values<T, network<T, Shape...>::input_count>>& x) noexcept {
    return bake(net).jacobian(x);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake
