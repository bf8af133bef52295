#include "console.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <unistd.h>

#include <fmt/format.h>
#include <netbake/generator/error.hpp>

#include "support/text.hpp"

namespace netbake::cli {
namespace {

/// The terminal's code to erase from the cursor to the end of the line.
constexpr std::string_view erase_rest_of_line = "\x1b[K";

int output_failure = 0;  ///< the errno of the first write to standard output that failed
bool output_may_be_closed = false;
bool bar_is_shown = false;

bool put(std::FILE* stream, std::string_view text) {
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

void erase_bar() {
    if (bar_is_shown) put(stderr, fmt::format("\r{}", erase_rest_of_line));
    bar_is_shown = false;
}

/// If standard error fails, there is nowhere left to say so.
void print_error_line(std::string_view line) {
    erase_bar();
    put(stderr, generator::printable(line) + '\n');
}

}  // namespace

void reserve_standard_descriptors() {
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(descriptor, F_GETFD) != -1) continue;
        // `open` takes the lowest free number, which is this one. Opened the wrong way round, it still fails as a
        // closed stream does.
        const int mode = descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY;
        if (::open("/dev/null", mode) != descriptor) {
            throw generator::error("a standard stream is closed, and /dev/null cannot stand in for it");
        }
    }
}

void print_line(std::string_view line) { print_document(generator::printable(line) + '\n'); }

void print_document(const std::string& text) {
    erase_bar();
    if (output_failure == 0 && !put(stdout, text)) output_failure = errno;
}

void print_fact(std::string_view name, std::string_view value) { print_line(fmt::format("{:<14} {}", name, value)); }

void print_facts(const generator::fact_list& facts) {
    for (const auto& [name, value] : facts) print_fact(name, value);
}

void print_table(const generator::text_table& rows, std::size_t text_columns) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const bool is_text = i < text_columns;
            line += is_text ? fmt::format("{:<{}}  ", row[i], widths[i]) : fmt::format("{:>{}}  ", row[i], widths[i]);
        }
        line.erase(line.find_last_not_of(' ') + 1);
        print_line(line);
    }
}

void allow_closed_output() { output_may_be_closed = true; }

void check_output() {
    const bool reader_has_left = output_failure == EPIPE;
    const bool is_closed = output_failure == EBADF;
    if (output_failure == 0 || reader_has_left || (is_closed && output_may_be_closed)) return;
    throw generator::error("standard output cannot be written: " + std::generic_category().message(output_failure));
}

void print_note(std::string_view note) { print_error_line(fmt::format("netbake: {}", note)); }

void print_error(std::string_view message, std::string_view hint) {
    print_error_line(fmt::format("netbake: error: {}", message));
    if (!hint.empty()) print_error_line(fmt::format("  hint: {}", hint));
}

bool can_show_progress() { return ::isatty(STDERR_FILENO) != 0; }

void show_progress(double share_done, std::string_view caption) {
    constexpr std::size_t width = 20;
    const std::string filled(static_cast<std::size_t>(share_done * width), '#');
    put(stderr, fmt::format("\r[{:<{}}] {}{}", filled, width, caption, erase_rest_of_line));
    bar_is_shown = true;
}

}  // namespace netbake::cli
