#ifndef NETBAKE_KERNELS_STACK_LIMIT_HPP
#define NETBAKE_KERNELS_STACK_LIMIT_HPP

/// The bound on the stack that batches and Jacobians take for speed alone.

#include "vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// What the buffers of a block of rows may take. It leaves room on the smallest common stack, musl's 128 KiB.
inline constexpr size_t most_block_bytes = size_t{96} * 1024;

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
