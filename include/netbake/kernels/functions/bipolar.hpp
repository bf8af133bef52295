// The bipolar sigmoid.
#ifndef NETBAKE_KERNELS_FUNCTIONS_BIPOLAR_HPP
#define NETBAKE_KERNELS_FUNCTIONS_BIPOLAR_HPP

#include "scaled_tanh.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// 2 / (1 + e^-s) - 1, which is tanh(s / 2).
struct bipolar : scaled_tanh<1> {};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>
#include <netbake/kernels/functions/hidden_bipolar.hpp>
#include <netbake/kernels/functions/rough_bipolar.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct bipolar : defaults {
    static constexpr std::string_view name = "bipolar";
    static constexpr double lowest = -1;
    static constexpr double highest = 1;
    static constexpr double cycles = 6;
    static constexpr double level_beyond = 12;
    static constexpr double active_range = 4;
    static constexpr auto formula = NETBAKE_FORMULA(bipolar);
    static constexpr auto hidden_formula = NETBAKE_FORMULA(hidden_bipolar);
    static constexpr auto rough_formula = NETBAKE_FORMULA(rough_bipolar);
};

}  // namespace netbake::definitions::NETBAKE_TARGET

#endif
