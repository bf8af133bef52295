/// The netbake tool. Everything below it throws; only this file turns a failure into a message and an exit status.

#include <csignal>
#include <exception>
#include <new>

#include <netbake/generator/error.hpp>

#include "console.hpp"
#include "flags.hpp"

int main(int argc, char** argv) {
    namespace cli = netbake::cli;

    // A closed pipe and a limit on file size then fail a write, which can be reported and cleaned up after.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        cli::reserve_standard_descriptors();
        const int status = cli::parse_and_run(argc, argv);
        cli::check_output();
        return status;
    } catch (const netbake::generator::error& failure) {
        cli::print_error(failure.what(), failure.hint());
    } catch (const std::bad_alloc&) {
        cli::print_error("out of memory", "use fewer rows, smaller layers or fewer --threads");
    } catch (const std::exception& failure) {
        cli::print_error(failure.what());
    }
    return 1;
}
