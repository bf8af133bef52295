// The rectified linear unit.
#ifndef NETBAKE_KERNELS_FUNCTIONS_RELU_HPP
#define NETBAKE_KERNELS_FUNCTIONS_RELU_HPP

#include "../compare.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// max(s, 0)
struct relu {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return at_least(0, s);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return choose(s > V{}, splat<V>(1), V{});
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct relu : defaults {
    static constexpr std::string_view name = "relu";
    static constexpr double lowest = 0;
    static constexpr double cycles = 0.5;
    static constexpr bool is_ramp = true;
    static constexpr bool is_rectifier = true;
    static constexpr auto formula = NETBAKE_FORMULA(relu);
};

}  // namespace netbake::definitions::NETBAKE_TARGET

#endif
