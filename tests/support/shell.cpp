#include "support/shell.hpp"

#include <cstdlib>

#include <sys/wait.h>

#include <fmt/format.h>

namespace netbake::testing {

std::string shell_word(std::string_view text) {
    std::string word = "'";
    for (const char c : text) {
        // Nothing is special between single quotes, so a quote must close them, be escaped, and open them again.
        if (c == '\'') {
            word += R"('\'')";
        } else {
            word += c;
        }
    }
    return word + "'";
}

command_result run(const scratch_folder& folder, std::string_view command) {
    const scratch_folder streams;  // apart, so that a test can list exactly what the command left behind
    const std::string line =
        fmt::format("cd {0} && bash -c {1} </dev/null >{2}/out 2>{2}/err", shell_word(folder.path().string()),
                    shell_word(command), shell_word(streams.path().string()));
    const int wait_status = std::system(line.c_str());
    const int status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
    return {.status = status, .out = streams.read("out"), .err = streams.read("err")};
}

bool is_installed(std::string_view program) { return run({}, "command -v " + shell_word(program)).succeeded(); }

std::filesystem::path tool_path() { return NETBAKE_TOOL; }

command_result run_tool(const scratch_folder& folder, std::string_view arguments) {
    return run(folder, fmt::format("{} {}", shell_word(NETBAKE_TOOL), arguments));
}

std::string default_compiler() { return NETBAKE_CXX_COMPILER; }

std::string library_include_flags() {
    // -idirafter, because -isystem on the compiler's own folder breaks the standard library's #include_next.
    return fmt::format("-I{} -idirafter {}", shell_word(NETBAKE_SOURCE_DIR "/include"), shell_word(NETBAKE_HANA_DIR));
}

command_result compile(const scratch_folder& folder, std::string_view source, std::string_view flags,
                       const std::string& compiler) {
    folder.write("program.cpp", source);
    return run(folder, fmt::format("{} program.cpp -o program {}", shell_word(compiler), flags));
}

command_result compile_and_run(const scratch_folder& folder, std::string_view source, std::string_view flags,
                               const std::string& compiler) {
    const command_result compiled = compile(folder, source, flags, compiler);
    return compiled.succeeded() ? run(folder, "./program") : compiled;
}

}  // namespace netbake::testing
