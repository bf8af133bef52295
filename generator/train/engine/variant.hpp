// What variant.cpp offers. It is built once for each instruction set, and engine.cpp picks one when the program runs.
//
// Only pointers and views cross this boundary. A container used on the far side would be compiled for that instruction
// set, and the linker could then hand that copy to code that runs on any processor.
#pragma once

#include <cstddef>
#include <span>

#include "engine/engine.hpp"
#include "engine/thread_pool.hpp"

namespace netbake::generator {

/// The alignment of all memory that a variant is given: a cache line, and the widest vector.
inline constexpr std::size_t engine_alignment = 64;

struct engine_variant {
    std::size_t (*training_bytes)(std::span<const layer_shape> layers, const any_trainer& trainer, std::size_t threads);

    /// `memory` is of training_bytes, and cleared.
    training_summary (*train)(const training_job& job, double* parameters, const epoch_observer& observer,
                              thread_pool& threads, void* memory);

    std::size_t (*layer_bytes)(layer_shape layer);

    /// y = function(W x + bias) for row-major rows. `memory` is of layer_bytes, and cleared.
    void (*run_layer)(layer_shape layer, const double* parameters, const double* x, double* y, std::size_t rows,
                      void* memory);
};

extern const engine_variant baseline_engine;
extern const engine_variant avx2_engine;
extern const engine_variant avx512_engine;

}  // namespace netbake::generator
