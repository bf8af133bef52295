// The logarithm of softmax takes a whole row, so it has kernels of its own and no formula but the identity.
#pragma once

#include <netbake/kernels/functions/definition.hpp>
#include <netbake/kernels/functions/purelin.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct log_softmax : defaults {
    static constexpr std::string_view name = "log_softmax";
    static constexpr double highest = 0;
    static constexpr double cycles = 10;
    static constexpr bool takes_whole_row = true;
    static constexpr auto formula = NETBAKE_FORMULA(purelin);
};

}  // namespace netbake::definitions::NETBAKE_TARGET
