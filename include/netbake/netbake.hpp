#pragma once

#include "bake.hpp"
#include "network.hpp"
#include "toolbox.hpp"
#include "train.hpp"
