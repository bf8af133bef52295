// The hyperbolic tangent.
#ifndef NETBAKE_KERNELS_FUNCTIONS_TANSIG_HPP
#define NETBAKE_KERNELS_FUNCTIONS_TANSIG_HPP

#include "scaled_tanh.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// tanh(s)
struct tansig : scaled_tanh<2> {};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>
#include <netbake/kernels/functions/float_tansig.hpp>
#include <netbake/kernels/functions/hidden_tansig.hpp>
#include <netbake/kernels/functions/rough_tansig.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct tansig : defaults {
    static constexpr std::string_view name = "tansig";
    static constexpr std::string_view alias = "tanh";
    static constexpr double lowest = -1;
    static constexpr double highest = 1;
    static constexpr double cycles = 6;
    static constexpr double level_beyond = 6;
    static constexpr double active_range = 2;
    static constexpr auto formula = NETBAKE_FORMULA(tansig);
    static constexpr auto float_formula = NETBAKE_FORMULA(float_tansig);
    static constexpr auto hidden_formula = NETBAKE_FORMULA(hidden_tansig);
    static constexpr auto rough_formula = NETBAKE_FORMULA(rough_tansig);
};

}  // namespace netbake::definitions::NETBAKE_TARGET

#endif
