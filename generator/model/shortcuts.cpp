#include "model/shortcuts.hpp"

#include <algorithm>
#include <cmath>
#include <netbake/kernels/narrow.hpp>
#include <netbake/kernels/rough.hpp>

#include "model/precision.hpp"

namespace netbake::generator {
namespace {

/// Returns whether there is a rough formula to call f with.
template <class F>
bool with_rough_formula(activation kind, F f) {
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

}  // namespace

bool has_rough_form(activation kind) {
    return with_rough_formula(kind, [](auto) {});
}

void activate_roughly(activation kind, std::span<double> values) {
    with_rough_formula(kind, [&](auto formula) {
        for (double& value : values) value = formula.value(static_cast<float>(rounded_to_float(value)));
    });
}

std::vector<double> rounded_inputs(const shortcuts& taken, std::vector<double> inputs) {
    const std::vector<double>& gain = taken.input_gain;
    for (double* row = inputs.data(); row != inputs.data() + inputs.size(); row += gain.size()) {
        double peak = kernels::least_peak;
        for (std::size_t i = 0; i < gain.size(); ++i) peak = std::max(peak, std::abs(row[i] * gain[i]));
        const double scale = kernels::input_reach(taken.terms) / (taken.has_bounded_inputs ? 1 : peak);
        for (std::size_t i = 0; i < gain.size(); ++i) {
            if (gain[i] != 0) row[i] = std::rint(row[i] * gain[i] * scale) / (gain[i] * scale);
        }
    }
    return inputs;
}

}  // namespace netbake::generator
