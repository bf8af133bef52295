// Clipping to a range, as in relu6 and the hard sigmoid.
#pragma once

#include "../compare.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// min(max(s, low), high)
struct clip {
    double low;
    double high;

    template <class V>
    NETBAKE_INLINE constexpr V value(V s) const noexcept {
        return at_most(high, at_least(low, s));
    }
    template <class V>
    NETBAKE_INLINE constexpr V slope(V s, V /*a*/) const noexcept {
        const V unless_too_low = choose(s < splat<V>(high), splat<V>(1), V{});
        return choose(s > splat<V>(low), unless_too_low, V{});
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct clip : defaults {
    static constexpr std::string_view name = "clip";
    static constexpr double cycles = 1;
    static constexpr auto formula = NETBAKE_FORMULA(clip);
};

}  // namespace netbake::definitions::NETBAKE_TARGET
