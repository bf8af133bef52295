#pragma once

/// Ctrl-C during training, which keeps the best model so far instead of ending the program.

namespace netbake::cli {

/// From here on the first Ctrl-C is only noted. A later one ends the program, for when an epoch is too long to wait
/// for.
void catch_interrupts();

bool was_interrupted();

}  // namespace netbake::cli
