#pragma once

/// The first stage of reading a table: bytes into lines of UTF-8 text.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "table/table_source.hpp"

namespace netbake::generator::tables {

/// Gives the lines of a table, whichever way they end.
///
/// A pipe can be read only once, but the top of a table is tried with several separators. So all that has been read is
/// kept, and `rewind` may be called, until `start_streaming` is. From then on the reader takes constant memory.
class line_reader {
public:
    explicit line_reader(const table_source& source);

    /// The next line without its end, valid until the next call. Throws if it is too long, or is not UTF-8.
    std::optional<std::string_view> next();

    void rewind();
    void start_streaming() { is_streaming_ = true; }

    /// The table's name, for messages.
    const std::string& name() const { return name_; }

    /// "pump.csv:14"
    std::string place(std::size_t line) const;

    /// The number of the line that `next` gave last, counting from 1.
    std::size_t line() const { return line_; }

    /// How far into the table that line ends.
    std::size_t bytes_passed() const { return dropped_bytes_ + next_line_start_; }

    /// The size of the whole table, or 0 for a pipe.
    std::size_t total_bytes() const { return total_bytes_; }

    /// The CRC-32 of the bytes read so far, which is the table's once `next` has given nothing.
    std::uint32_t checksum() const { return checksum_.value_or(0); }

    /// Saves about a fifteenth of the work of reading, for a caller that needs no checksum.
    void skip_checksum() { checksum_.reset(); }

private:
    struct file_closer {
        void operator()(std::FILE* file) const;
    };

    void open(const std::filesystem::path& path);
    std::size_t read_bytes(char* destination, std::size_t count);
    bool read_block();
    void end_lines_at_lone_returns(std::size_t from);
    std::string_view as_text(std::string_view line);

    std::string name_;
    std::unique_ptr<std::FILE, file_closer> file_;  ///< null where the table is in memory
    std::string_view unread_text_;                  ///< of a table in memory
    std::size_t total_bytes_ = 0;
    std::optional<std::uint32_t> checksum_ = 0;

    std::string buffer_;
    std::size_t next_line_start_ = 0;  ///< in the buffer
    std::size_t dropped_bytes_ = 0;    ///< how many came before the buffer's first
    bool is_streaming_ = false;

    std::size_t line_ = 0;
    std::string composed_line_;  ///< holds the last line, if that was not ASCII
};

}  // namespace netbake::generator::tables
