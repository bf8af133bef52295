#pragma once

/// `error`, the one exception that the generator throws. Callers of the API catch it, so its header is installed.

#include <netbake/generator/error.hpp>
