#pragma once

/// Plots of fault tolerance: how the error in one target grows when neurons fail or weights drift.

#include <cstddef>

#include <netbake/generator/measures.hpp>
#include <netbake/generator/summary.hpp>

#include "report/picture.hpp"

namespace netbake::generator {

/// There must be at least one knockout.
picture plot_knockouts(const model_summary& summary, const fault_tolerance& faults, std::size_t target);

picture plot_noise(const model_summary& summary, const fault_tolerance& faults, std::size_t target);

}  // namespace netbake::generator
