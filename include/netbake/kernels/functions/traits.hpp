// What the layer kernels ask about an activation. It names formulas without bringing them in.
#ifndef NETBAKE_KERNELS_FUNCTIONS_TRAITS_HPP
#define NETBAKE_KERNELS_FUNCTIONS_TRAITS_HPP

#include "../vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

struct purelin;
struct relu;

/// Whether an activation is short enough to repeat for every vector of a tall tile.
template <class Activation>
inline constexpr bool is_short = std::is_same_v<Activation, purelin> || std::is_same_v<Activation, relu>;

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
