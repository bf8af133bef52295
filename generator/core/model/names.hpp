#pragma once

/// What activations and precisions are called in files and flags. Use with `choose` and `name_in`.

#include <array>

#include "model/model.hpp"
#include "support/choices.hpp"

namespace netbake::generator {

inline constexpr auto activation_names = std::to_array<named<activation>>({
    {"purelin", activation::purelin},
    {"tansig", activation::tansig},
    {"logsig", activation::logsig},
    {"bipolar", activation::bipolar},
    {"relu", activation::relu},
    {"leaky_relu", activation::leaky_relu},
    {"elu", activation::elu},
    {"silu", activation::silu},
    {"gelu", activation::gelu},
    {"softplus", activation::softplus},
    {"softmax", activation::softmax},
    {"linear", activation::purelin},
    {"tanh", activation::tansig},
    {"sigmoid", activation::logsig},
});

inline constexpr auto function_names = std::to_array<named<function>>({
    {"clip", function::clip},
    {"gelu_tanh", function::gelu_tanh},
    {"exp", function::exp},
    {"log", function::log},
    {"sqrt", function::sqrt},
    {"reciprocal", function::reciprocal},
    {"erf", function::erf},
    {"abs", function::abs},
    {"log_softmax", function::log_softmax},
});

inline constexpr auto pairing_names = std::to_array<named<pairing>>({
    {"add", pairing::add},
    {"subtract", pairing::subtract},
    {"multiply", pairing::multiply},
    {"divide", pairing::divide},
    {"maximum", pairing::maximum},
    {"minimum", pairing::minimum},
    {"greater", pairing::greater},
    {"greater_or_equal", pairing::greater_or_equal},
});

inline constexpr auto precision_names = std::to_array<named<precision>>({
    {"f32", precision::f32},
    {"f64", precision::f64},
});

inline constexpr auto integer_names = std::to_array<named<integer_width>>({
    {"int16", integer_width::int16},
    {"int8", integer_width::int8},
});

}  // namespace netbake::generator
