#pragma once

/// The command line's grammar: every command, flag and line of help.

namespace netbake::cli {

/// Runs the command that the arguments name, and gives the exit status. A failure of the command itself is thrown.
int parse_and_run(int argc, char** argv);

}  // namespace netbake::cli
