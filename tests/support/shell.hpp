#pragma once

/// Running the tool, a compiler or any other command as a user would.

#include <filesystem>
#include <string>
#include <string_view>

#include "support/scratch_folder.hpp"

namespace netbake::testing {

struct command_result {
    int status = 0;  ///< as the shell reports it: 128 + n after signal n
    std::string out;
    std::string err;

    bool succeeded() const { return status == 0; }
};

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

/// The text as one word of a shell command.
std::string shell_word(std::string_view text);

/// Runs a command with bash inside the folder, with nothing on standard input.
command_result run(const scratch_folder& folder, std::string_view command);

/// Whether a program of this name is on the path.
bool is_installed(std::string_view program);

/// The `netbake` program of this build.
std::filesystem::path tool_path();

/// Runs that program as `run` does. The arguments are shell text, so they may hold pipes and redirections.
command_result run_tool(const scratch_folder& folder, std::string_view arguments);

/// The compiler that built the tests.
std::string default_compiler();

/// The flags that let a program include <netbake/netbake.hpp>.
std::string library_include_flags();

/// Emitted code and the library must compile cleanly under these.
inline constexpr std::string_view strict_warnings = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror";

/// Saves the source as program.cpp and compiles it to `program`, both in the folder.
command_result compile(const scratch_folder& folder, std::string_view source, std::string_view flags,
                       const std::string& compiler = default_compiler());

/// The program's result, or the compiler's if that fails.
command_result compile_and_run(const scratch_folder& folder, std::string_view source, std::string_view flags,
                               const std::string& compiler = default_compiler());

}  // namespace netbake::testing
