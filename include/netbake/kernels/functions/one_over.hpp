// The reciprocal.
#pragma once

#include "../vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// 1 / s
struct one_over {
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return T(1) / s;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return -a * a;
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct reciprocal : defaults {
    static constexpr std::string_view name = "reciprocal";
    static constexpr double cycles = 4;
    static constexpr auto formula = NETBAKE_FORMULA(one_over);
};

}  // namespace netbake::definitions::NETBAKE_TARGET
