#pragma once

/// Running the tool as a user does, from a shell in a folder of their own, and reading what it prints.

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "support/failure.hpp"

namespace netbake::testing {

/// A folder that holds pump.csv, and a shell in which `netbake` is the tool.
struct session : scratch_folder {
    session() { std::filesystem::copy(NETBAKE_SOURCE_DIR "/examples/pump/pump.csv", path()); }

    command_result shell(std::string_view command) const {
        return run(*this, fmt::format("PATH={}:$PATH; {}", shell_word(tool_path().parent_path().string()), command));
    }

    /// Ends the test if the command fails.
    command_result succeed(std::string_view command) const {
        command_result result = shell(command);
        INFO(std::string(command), "\n", result.err);
        REQUIRE(result.succeeded());
        return result;
    }

    /// What a command prints with --json.
    nlohmann::json results_of(const std::string& command) const {
        return nlohmann::json::parse(succeed(command + " --json").out);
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

/// The numbers that follow the last occurrence of some words, up to the next word.
inline std::vector<double> numbers_after(const std::string& text, const std::string& words) {
    INFO("looking for \"", words, "\" in: ", text.substr(0, 3000));
    REQUIRE(contains(text, words));
    return numbers_in('\n' + text.substr(text.rfind(words) + words.size()));
}

/// A figure in the table of errors that `train` or `inspect` prints: 0 is the row count, 1 the RMSE or accuracy.
inline double printed_figure(const std::string& out, const std::string& split, std::size_t index) {
    const std::string row_start = '\n' + split + ' ';
    return numbers_after(out, row_start).at(index);
}

}  // namespace netbake::testing
