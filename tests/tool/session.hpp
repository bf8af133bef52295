#pragma once

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "support/failure.hpp"

namespace netbake::testing {

/// A folder that holds pump.csv, and a shell in which `netbake` is the tool.
struct session : scratch_folder {
    session() { std::filesystem::copy(NETBAKE_SOURCE_DIR "/examples/pump/pump.csv", path()); }

    command_result shell(std::string_view command) const {
        return run(*this, fmt::format("PATH={}:$PATH; {}", shell_word(tool_path().parent_path().string()), command));
    }

    command_result succeed(std::string_view command) const {
        command_result result = shell(command);
        INFO(std::string(command), "\n", result.err);
        REQUIRE(result.succeeded());
        return result;
    }
};

/// The numbers under the header of a CSV text, row after row.
inline std::vector<double> numbers_in(std::string csv) {
    std::ranges::replace(csv, ',', ' ');
    std::istringstream cells(csv.substr(csv.find('\n')));
    std::vector<double> numbers;
    for (double number = 0; cells >> number;) numbers.push_back(number);
    return numbers;
}

/// A figure in the table of errors that `train` or `inspect` prints: 0 is the row count, 1 the RMSE or accuracy.
inline double printed_figure(const std::string& out, const std::string& split, std::size_t index) {
    return numbers_in('\n' + out.substr(out.rfind('\n' + split + ' ') + split.size() + 1)).at(index);
}

}  // namespace netbake::testing
