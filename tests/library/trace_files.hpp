#pragma once

/// The files in tests/traces, which hold results that were computed apart from netbake, in double.

#include <fstream>
#include <string>

#include <nlohmann/json.hpp>

namespace netbake::testing {

inline nlohmann::json read_trace(const std::string& name) {
    return nlohmann::json::parse(std::ifstream(NETBAKE_SOURCE_DIR "/tests/traces/" + name + ".json"));
}

}  // namespace netbake::testing
