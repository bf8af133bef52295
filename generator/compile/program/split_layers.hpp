#pragma once

/// Makes blocks of zero weights cost nothing. A layer that has them becomes several smaller layers, each of which reads
/// only its own inputs, with picks and joins between them where those are needed. So a merged ensemble comes apart into
/// its members again, and an input that no weight uses is never read.

#include "program/program.hpp"

namespace netbake::generator {

/// For a program in floats or in fixed point, before any shortcut. It computes the same, but that a NaN or an infinity
/// no longer spreads through the zeros that are gone. A program without such blocks stays as it is.
program without_zero_blocks(const program& code);

}  // namespace netbake::generator
