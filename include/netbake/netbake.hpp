#pragma once

#include "bake.hpp"
#include "network.hpp"
#include "train.hpp"
