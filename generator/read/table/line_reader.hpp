#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace netbake::generator::tables {

/// The lines of a UTF-8 file or pipe, whichever way they end. The path "-" is standard input.
///
/// What has been read is kept, so that the top can be tried in several ways, until `stream` is called.
class line_reader {
public:
    explicit line_reader(const std::filesystem::path& path);

    /// The next line without its end, valid until the next call.
    std::optional<std::string_view> next();

    void rewind() { start_ = line_ = 0; }
    void stream() { keeps_all_ = false; }

    const std::string& name() const { return name_; }
    std::size_t line() const { return line_; }
    std::size_t bytes_passed() const { return dropped_ + start_; }
    std::size_t file_size() const { return file_size_; }  ///< 0 for a pipe

    /// "pump.csv:14"
    std::string place(std::size_t line) const;

private:
    bool read_more();
    std::string_view as_text(std::string_view line);

    std::string name_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::size_t file_size_ = 0;
    std::string buffer_;
    std::string composed_line_;
    std::size_t start_ = 0;
    std::size_t dropped_ = 0;
    std::size_t line_ = 0;
    bool keeps_all_ = true;
};

}  // namespace netbake::generator::tables
