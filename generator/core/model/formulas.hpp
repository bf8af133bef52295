#pragma once

/// The kernels' formula for each function of one value that a graph can hold.

#include <netbake/activations.hpp>
#include <netbake/kernels/functions.hpp>
#include <netbake/kernels/rough.hpp>

#include "model/graph.hpp"

namespace netbake::generator {

/// Softmax is no such function, and gives purelin.
template <class T, class F>
auto with_formula(const activation_op& op, const F& f) {
    return detail::with_formula<T>(op.function, [&](auto formula) {
        if constexpr (requires { formula.alpha; }) formula.alpha = op.alpha.value_or(formula.alpha);
        return f(formula);
    });
}

/// Nor is log_softmax.
template <class T, class F>
auto with_formula(const function_op& op, const F& f) {
    constexpr double most = std::numeric_limits<T>::max();
    switch (op.kind) {
    case function::clip: return f(kernels::clip{std::max(op.low, -most), std::min(op.high, most)});
    case function::gelu_tanh: return f(kernels::gelu_tanh{});
    case function::exp: return f(kernels::natural_exp{});
    case function::log: return f(kernels::natural_log{});
    case function::sqrt: return f(kernels::positive_root{});
    case function::reciprocal: return f(kernels::one_over{});
    case function::erf: return f(kernels::error_function{});
    case function::abs: return f(kernels::absolute_value{});
    case function::log_softmax: break;
    }
    return f(kernels::purelin{});
}

/// Returns whether there is a rough formula to call f with.
template <class F>
bool with_rough_formula(activation kind, const F& f) {
    switch (kind) {
    case activation::tansig: f(kernels::rough_tansig{}); return true;
    case activation::bipolar: f(kernels::rough_bipolar{}); return true;
    case activation::logsig: f(kernels::rough_logsig{}); return true;
    case activation::elu: f(kernels::rough_elu{}); return true;
    case activation::silu: f(kernels::rough_silu{}); return true;
    case activation::gelu: f(kernels::rough_gelu{}); return true;
    case activation::softplus: f(kernels::rough_softplus{}); return true;
    default: return false;
    }
}

}  // namespace netbake::generator
