#pragma once

/// Results go to standard output, and everything else to standard error. All of it is made printable on the way.
///
/// Printing never throws, so that a failing stream cannot cost a trained model. `check_output` reports it afterwards.

#include <cstddef>
#include <string>
#include <string_view>

#include <netbake/generator/text.hpp>

namespace netbake::cli {

/// Call this before any file is opened. A file would otherwise take the number of a closed standard stream, and with
/// it whatever is printed there.
void reserve_standard_descriptors();

void print_line(std::string_view line = {});

/// Prints JSON, which has escapes of its own, as it is.
void print_document(const std::string& text);

/// "network        3-10-1"
void print_fact(std::string_view name, std::string_view value);
void print_facts(const generator::fact_list& facts);

/// Aligns the first `text_columns` columns to the left, and the others, which hold numbers, to the right.
void print_table(const generator::text_table& rows, std::size_t text_columns);

/// For a command whose real product is files: whoever closed standard output only wants it quiet.
void allow_closed_output();

/// Throws if standard output has failed, unless only because its reader has left.
void check_output();

void print_note(std::string_view note);
void print_error(std::string_view message, std::string_view hint = {});

/// Whether standard error is a terminal.
bool can_show_progress();

/// Draws a bar over the last one. Whatever is printed next erases it.
void show_progress(double share_done, std::string_view caption);

}  // namespace netbake::cli
