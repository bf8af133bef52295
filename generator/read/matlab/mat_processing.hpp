#pragma once

/// The processing functions of a saved network, such as mapminmax. Each input and output lists its own in
/// `processFcns`, with their settings in `processSettings`.
///
/// A MAT-file holds the names of these functions and not their code, so the name is all there is to go by.

#include "matlab/mat_file.hpp"
#include "matlab/network_builder.hpp"

namespace netbake::generator::matlab {

/// Whether one of an input's steps is a scaling, which the toolbox fits to the training data.
bool is_scaled(const mat_array& input);

/// Applies an input's steps in order. `input` is an item of `net.inputs`.
wire process_input(network_builder& builder, const mat_array& input, wire x);

/// Reverses an output's steps, the last one first. `output` is an item of `net.outputs`.
wire process_output(network_builder& builder, const mat_array& output, wire y);

}  // namespace netbake::generator::matlab
