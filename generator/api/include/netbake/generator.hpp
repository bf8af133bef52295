#pragma once

/// The generator as a library: all that the command line does, for networks whose shape is known only at run time, and
/// files for typed networks. Link with netbake::generator. docs/api.md is the guide.
///
/// The run-time API is in netbake::generator::api, so that `using namespace netbake` brings in none of its names.
/// Its options have the names and the values of the command line's flags, and an option left unset takes the same
/// default. Bad input throws `api::error`, a std::runtime_error. Nothing here prints, or catches a signal.

#include <netbake/generator/error_surface.hpp>
#include <netbake/generator/inspect.hpp>
#include <netbake/generator/model.hpp>
#include <netbake/generator/predict.hpp>
#include <netbake/generator/save.hpp>
#include <netbake/generator/table.hpp>
#include <netbake/generator/text.hpp>
#include <netbake/generator/train.hpp>
#include <netbake/generator/typed_file.hpp>
