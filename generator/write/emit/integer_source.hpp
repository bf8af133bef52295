#pragma once

/// The part of an integer model that is the same text in C and in C++.

#include "emit/emit.hpp"
#include "integer/network.hpp"

namespace netbake::generator {

struct integer_source {
    std::string text;
    std::vector<std::string> accuracy;
    footprint cost;
};

/// `calls` is the text that will use it. Throws if the error exceeds the tolerance.
integer_source write_integer_source(const model& source, const emit_options& options, std::string_view calls);

emitted_source emit_integer_c(const model& source, const emit_options& options);
emitted_source emit_integer_cpp(const model& source, const emit_options& options);

footprint measure_footprint(const integer_network& network);

}  // namespace netbake::generator
