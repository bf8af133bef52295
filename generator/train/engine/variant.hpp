#pragma once

/// What variant.cpp offers, once for each instruction set that it is built for.
///
/// Only pointers cross this boundary. A container used on the far side would be compiled for that instruction set,
/// and the linker could then hand that copy to code that runs on any processor.

#include "engine/crew.hpp"
#include "engine/engine.hpp"

namespace netbake::generator {

struct engine_variant {
    std::size_t (*training_bytes)(std::span<const layer_shape> layers, const any_trainer& trainer, std::size_t threads);

    /// `memory` is cleared, aligned to 64 bytes and of training_bytes.
    training_summary (*train)(const training_job& job, double* parameters, const epoch_observer& observer, crew& team,
                              void* memory);

    /// Row-major y = function(W x + bias), where the bias may be null.
    void (*run_layer)(layer_shape layer, const double* weights, const double* bias, const double* x, double* y,
                      std::size_t rows, void* memory);
    decltype(run_layer) run_float_layer;
    std::size_t (*layer_bytes)(layer_shape layer);
};

extern const engine_variant baseline_engine, avx2_engine, avx512_engine;

}  // namespace netbake::generator
