// The logistic sigmoid.
#ifndef NETBAKE_KERNELS_FUNCTIONS_LOGSIG_HPP
#define NETBAKE_KERNELS_FUNCTIONS_LOGSIG_HPP

#include "../compare.hpp"
#include "split_exponential.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// e^s / (e^s + 1)
struct logsig {
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        // Beyond 40, the 1 is too small to change a double.
        const auto e = split_exponential(clamped(s, lowest_exponent<T>, 40));
        return e.scale * (e.even + e.odd) / (e.scale * (e.even + e.odd) + (e.even - e.odd));
    }
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return a * (T(1) - a);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#include <netbake/kernels/functions/definition.hpp>
#include <netbake/kernels/functions/hidden_logsig.hpp>
#include <netbake/kernels/functions/rough_logsig.hpp>

namespace netbake::definitions::NETBAKE_TARGET {

struct logsig : defaults {
    static constexpr std::string_view name = "logsig";
    static constexpr std::string_view alias = "sigmoid";
    static constexpr double lowest = 0;
    static constexpr double highest = 1;
    static constexpr double cycles = 6;
    static constexpr double level_beyond = 12;
    static constexpr double active_range = 4;
    static constexpr auto formula = NETBAKE_FORMULA(logsig);
    static constexpr auto hidden_formula = NETBAKE_FORMULA(hidden_logsig);
    static constexpr bool hidden_formula_loses_tail = true;
    static constexpr auto rough_formula = NETBAKE_FORMULA(rough_logsig);
};

}  // namespace netbake::definitions::NETBAKE_TARGET

#endif
