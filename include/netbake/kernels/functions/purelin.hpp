// The linear activation.
#ifndef NETBAKE_KERNELS_FUNCTIONS_PURELIN_HPP
#define NETBAKE_KERNELS_FUNCTIONS_PURELIN_HPP

#include "../vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The identity.
struct purelin {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return s;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V /*a*/) noexcept {
        return splat<V>(1);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct purelin : defaults {
    static constexpr std::string_view name = "purelin";
    static constexpr std::string_view alias = "linear";
    static constexpr double cycles = 0;
    static constexpr auto formula = NETBAKE_FORMULA(purelin);
};

}  // namespace netbake::definitions::NETBAKE_TARGET

#endif
