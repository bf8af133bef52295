#include "support/exact_functions.hpp"

#include <cmath>
#include <map>
#include <numbers>
#include <stdexcept>
#include <string>

namespace netbake::testing {
namespace {

using real = long double;

real logistic(real s) { return 1 / (1 + std::exp(-s)); }

/// s * gate, for a gate that closes faster than s grows.
real gated(real s, real gate) { return gate == 0 ? 0 : s * gate; }

real rectified(real s) { return s < 0 ? 0 : s; }

/// (1 + tanh(u)) / 2 is logistic(2 u), which does not cancel on the left.
real gelu_by_tanh(real s) {
    const real u = std::sqrt(2 / std::numbers::pi_v<real>) * (s + 0.044715L * s * s * s);
    return gated(s, logistic(2 * u));
}

}  // namespace

exact_function exact_function_named(std::string_view name) {
    static const std::map<std::string_view, exact_function> functions{
        {"purelin", [](real s, auto) { return s; }},
        {"tansig", [](real s, auto) { return std::tanh(s); }},
        {"logsig", [](real s, auto) { return logistic(s); }},
        {"bipolar", [](real s, auto) { return std::tanh(s / 2); }},
        {"relu", [](real s, auto) { return rectified(s); }},
        {"leaky_relu", [](real s, auto alpha) { return s < 0 ? alpha.value_or(0.01) * s : s; }},
        {"elu", [](real s, auto alpha) { return s < 0 ? alpha.value_or(1) * std::expm1(s) : s; }},
        {"silu", [](real s, auto) { return gated(s, logistic(s)); }},
        {"gelu", [](real s, auto) { return gated(s, std::erfc(-s / std::numbers::sqrt2_v<real>) / 2); }},
        {"softplus", [](real s, auto) { return rectified(s) + std::log1p(std::exp(-std::abs(s))); }},
        {"softmax", [](real s, auto) { return s; }},
        {"sin", [](real s, auto) { return std::sin(s); }},
        {"clip", [](real s, auto) { return s; }},
        {"gelu_tanh", [](real s, auto) { return gelu_by_tanh(s); }},
        {"exp", [](real s, auto) { return std::exp(s); }},
        {"log", [](real s, auto) { return std::log(s); }},
        {"sqrt", [](real s, auto) { return std::sqrt(s); }},
        {"reciprocal", [](real s, auto) { return 1 / s; }},
        {"erf", [](real s, auto) { return std::erf(s); }},
        {"abs", [](real s, auto) { return std::abs(s); }},
        {"log_softmax", [](real s, auto) { return s; }},
    };
    const auto found = functions.find(name);
    if (found == functions.end()) throw std::logic_error("add " + std::string(name) + " to exact_functions.cpp");
    return found->second;
}

}  // namespace netbake::testing
