#pragma once

/// The whole library: networks as types, their trainers, and baking. docs/library.md is its manual.

#include "bake.hpp"
#include "bake_scaled.hpp"
#include "network.hpp"
#include "scaled_network.hpp"
#include "toolbox.hpp"
#include "train.hpp"
