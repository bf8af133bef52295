#pragma once

#include <boost/hana/at.hpp>
#include <boost/hana/basic_tuple.hpp>
#include <concepts>

#include "kernels/activations.hpp"
#include "layer_shape.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {

namespace detail {

/// The formula for each `activation`, in its order. Softmax is no formula of one value: it follows a linear layer.
template <class T>
using formulas =
    boost::hana::basic_tuple<kernels::purelin,
                             std::conditional_t<sizeof(T) == 4, kernels::float_tansig, kernels::tansig>,
                             kernels::logsig, kernels::bipolar, kernels::relu, kernels::leaky_relu, kernels::elu,
                             kernels::silu, kernels::gelu, kernels::softplus, kernels::purelin>;

template <class T, activation Kind>
using formula = std::remove_cvref_t<decltype(boost::hana::at_c<static_cast<std::size_t>(Kind)>(formulas<T>{}))>;

/// Calls f with the formula of an activation that is known only at run time.
template <class T, activation Candidate = activation::purelin, class F>
constexpr decltype(auto) with_formula(activation kind, F f) {
    if constexpr (Candidate != activation::softmax) {
        if (kind != Candidate) return with_formula<T, activation{static_cast<int>(Candidate) + 1}>(kind, f);
    }
    return f(formula<T, Candidate>{});
}

}  // namespace detail

/// Names an activation in a layer's type. It can also be called by itself: `tansig{}(0.5)`.
template <activation Kind>
struct activation_function {
    static constexpr activation kind = Kind;

    template <std::floating_point T>
        requires(Kind != activation::softmax)
    constexpr T operator()(T net_input) const noexcept {
        return detail::formula<T, Kind>{}.value(net_input);
    }
};

using purelin = activation_function<activation::purelin>;
using tansig = activation_function<activation::tansig>;
using logsig = activation_function<activation::logsig>;
using bipolar = activation_function<activation::bipolar>;
using relu = activation_function<activation::relu>;
using leaky_relu = activation_function<activation::leaky_relu>;
using elu = activation_function<activation::elu>;
using silu = activation_function<activation::silu>;
using gelu = activation_function<activation::gelu>;
using softplus = activation_function<activation::softplus>;
using softmax = activation_function<activation::softmax>;

}  // namespace NETBAKE_TARGET
}  // namespace netbake
