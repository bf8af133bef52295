// Softmax takes a whole row, so it has kernels of its own. Value by value, its layer is linear.
#ifndef NETBAKE_KERNELS_FUNCTIONS_SOFTMAX_HPP
#define NETBAKE_KERNELS_FUNCTIONS_SOFTMAX_HPP

#include <netbake/kernels/functions/definition.hpp>
#include <netbake/kernels/functions/purelin.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct softmax : defaults {
    static constexpr std::string_view name = "softmax";
    static constexpr double lowest = 0;
    static constexpr double highest = 1;
    static constexpr double cycles = 10;
    static constexpr bool takes_whole_row = true;
    static constexpr auto formula = NETBAKE_FORMULA(purelin);
};

}  // namespace netbake::definitions::NETBAKE_TARGET

#endif
