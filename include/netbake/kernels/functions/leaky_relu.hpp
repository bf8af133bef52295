// The leaky rectified linear unit.
#ifndef NETBAKE_KERNELS_FUNCTIONS_LEAKY_RELU_HPP
#define NETBAKE_KERNELS_FUNCTIONS_LEAKY_RELU_HPP

#include "../compare.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// s on the right of 0, and alpha * s on the left.
struct leaky_relu {
    double alpha = 0.01;

    template <class V>
    NETBAKE_INLINE constexpr V value(V s) const noexcept {
        return choose(s < V{}, s * splat<V>(alpha), s);
    }
    template <class V>
    NETBAKE_INLINE constexpr V slope(V s, V /*a*/) const noexcept {
        return choose(s > V{}, splat<V>(1), splat<V>(alpha));
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct leaky_relu : defaults {
    static constexpr std::string_view name = "leaky_relu";
    static constexpr double cycles = 0.5;
    static constexpr bool is_rectifier = true;
    static constexpr auto formula = NETBAKE_FORMULA(leaky_relu);
};

}  // namespace netbake::definitions::NETBAKE_TARGET

#endif
