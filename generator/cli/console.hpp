#pragma once

/// Results go to standard output, and everything else to standard error. All of it is made printable on the way.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace netbake::cli {

/// Throws if standard output fails, unless only because its reader has left: that is no reason to drop a model.
void print_line(std::string_view line = {});

/// Prints JSON, which has escapes of its own, as it is.
void print_document(const std::string& text);

/// Drops all later lines, facts and tables, so that a document stands alone on standard output.
void print_only_documents();

/// "network     3-10-1"
void print_fact(std::string_view name, std::string_view value);

/// Aligns the first `left_columns` columns to the left and the others, which hold numbers, to the right.
void print_table(const std::vector<std::vector<std::string>>& rows, std::size_t left_columns);

void print_note(std::string_view note);
void print_notes(std::span<const std::string> notes);
void print_error(std::string_view message, std::string_view hint = {});

}  // namespace netbake::cli
