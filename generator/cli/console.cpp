#include "cli/console.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::cli {
namespace {

bool prints_lines = true;

bool put(std::FILE* stream, const std::string& text) {
    return std::fputs(text.c_str(), stream) >= 0 && std::fflush(stream) == 0;
}

void put_line(std::FILE* stream, std::string_view line) { put(stream, generator::printable(line) + '\n'); }

}  // namespace

void print_only_documents() { prints_lines = false; }

void print_line(std::string_view line) {
    if (prints_lines) print_document(generator::printable(line) + '\n');
}

void print_document(const std::string& text) {
    if (put(stdout, text) || errno == EPIPE) return;
    throw generator::error("standard output cannot be written: " + std::generic_category().message(errno));
}

void print_fact(std::string_view name, std::string_view value) { print_line(fmt::format("{:<14} {}", name, value)); }

void print_table(const std::vector<std::vector<std::string>>& rows, std::size_t left_columns) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += i < left_columns ? fmt::format("{:<{}}  ", row[i], widths[i])
                                     : fmt::format("{:>{}}  ", row[i], widths[i]);
        }
        print_line(line.substr(0, line.find_last_not_of(' ') + 1));
    }
}

void print_note(std::string_view note) { put_line(stderr, fmt::format("netbake: {}", note)); }

void print_notes(std::span<const std::string> notes) { std::ranges::for_each(notes, print_note); }

void print_error(std::string_view message, std::string_view hint) {
    put_line(stderr, fmt::format("netbake: error: {}", message));
    if (!hint.empty()) put_line(stderr, fmt::format("  hint: {}", hint));
}

}  // namespace netbake::cli
