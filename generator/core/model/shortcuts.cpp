#include "model/shortcuts.hpp"

#include <algorithm>
#include <cmath>
#include <netbake/kernels/narrow.hpp>

#include "model/formulas.hpp"

namespace netbake::generator {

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
