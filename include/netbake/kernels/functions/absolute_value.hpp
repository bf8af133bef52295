// The absolute value.
#pragma once

#include "../compare.hpp"
#include "magnitude.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// |s|. Its slope at 0 is taken to be 0.
struct absolute_value {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return magnitude(s);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        const V unless_positive = choose(s < V{}, splat<V>(-1), V{});
        return choose(s > V{}, splat<V>(1), unless_positive);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct abs : defaults {
    static constexpr std::string_view name = "abs";
    static constexpr double lowest = 0;
    static constexpr double cycles = 0.5;
    static constexpr auto formula = NETBAKE_FORMULA(absolute_value);
};

}  // namespace netbake::definitions::NETBAKE_TARGET
