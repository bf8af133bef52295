#pragma once

/// The ways in which a float program could run faster by giving up accuracy, and the time that each would save.
///
/// Half-precision weights are not among them. Integers of 16 bits take as few bytes, and after a ReLU, where halves
/// gain in a call, they lose in a batch.

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "program/program.hpp"

namespace netbake::generator {

/// A cheaper form of one dense step: a rough activation, or its weights in integers.
struct shortcut {
    step_id at = 0;
    std::shared_ptr<const layer> in_integers{};  ///< null for a rough activation
    std::optional<target_set> only_on{};         ///< where integers do not gain everywhere
};

/// Shortcuts of one kind, in neighbouring layers, that are taken or left together.
struct offer {
    std::vector<shortcut> shortcuts;
    double saving = 0;  ///< cycles for a row, by the cost model
};

/// `inputs` are two or more typical row-major rows. However deep the program, there are at most a few dozen offers.
std::vector<offer> offers_for(const program& code, std::span<const double> inputs);

/// The program with these shortcuts too. A layer that has fewer bits already keeps them.
program with_offer(program code, const offer& taken);

}  // namespace netbake::generator
