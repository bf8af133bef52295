#pragma once

/// Models to and from files. Link with netbake::generator. Every failure throws a std::runtime_error.

#include <netbake/generator/typed_file.hpp>
