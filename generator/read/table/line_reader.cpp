#include "table/line_reader.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/name_matching.hpp"
#include "table/limits.hpp"

namespace netbake::generator::tables {
namespace {

constexpr std::size_t block_bytes = std::size_t{64} << 10;
constexpr std::size_t none = std::string::npos;

int leave_open(std::FILE*) { return 0; }
int close_file(std::FILE* file) { return std::fclose(file); }

bool is_ascii(std::string_view text) {
    unsigned char bits = 0;
    for (const char c : text) bits |= static_cast<unsigned char>(c);
    return bits < 0x80;
}

}  // namespace

line_reader::line_reader(const std::filesystem::path& path) : name_("standard input"), file_(stdin, leave_open) {
    if (path == "-") return;
    name_ = printable(path.string());
    std::error_code unknown;
    if (std::filesystem::is_directory(path, unknown)) {
        throw error(name_ + ": this is a folder, but a table is a file", "name a CSV file inside it");
    }
    file_ = {std::fopen(path.string().c_str(), "rb"), close_file};
    if (!file_) {
        const std::string reason = std::generic_category().message(errno);
        throw error(fmt::format("{}: cannot open the table: {}", name_, reason), "check the file's name and folder");
    }
    if (const auto size = std::filesystem::file_size(path, unknown); !unknown) file_size_ = size;
}

std::string line_reader::place(std::size_t line) const { return fmt::format("{}:{}", name_, line); }

std::optional<std::string_view> line_reader::next() {
    std::size_t length = 0;
    std::size_t end = none;
    do {
        end = buffer_.find('\n', start_ + length);
        length = std::min(end, buffer_.size()) - start_;
        if (length > max_row_bytes) {
            throw error(fmt::format("{}: the line is longer than {} MiB", place(line_ + 1), max_row_bytes >> 20),
                        "a table is text, with one row on each line");
        }
    } while (end == none && read_more());
    if (end == none && length == 0) return std::nullopt;

    const std::string_view line(buffer_.data() + start_, length);
    start_ += length + (end == none ? 0 : 1);
    ++line_;
    return as_text(line);
}

/// Appends a block, in which a carriage return on its own becomes a line feed.
bool line_reader::read_more() {
    if (std::feof(file_.get())) return false;
    if (!keeps_all_) {
        buffer_.erase(0, start_);
        dropped_ += start_;
        start_ = 0;
    }
    const std::size_t kept = buffer_.size();
    buffer_.resize(kept + block_bytes);
    buffer_.resize(kept + std::fread(&buffer_[kept], 1, block_bytes, file_.get()));
    if (std::ferror(file_.get())) {
        const std::string reason = std::generic_category().message(errno);
        throw error(fmt::format("{}: cannot read the table: {}", name_, reason));
    }
    for (std::size_t at = buffer_.find('\r', kept); at != none; at = buffer_.find('\r', at + 1)) {
        const int after = at + 1 < buffer_.size() ? buffer_[at + 1] : std::ungetc(std::getc(file_.get()), file_.get());
        if (after != '\n') buffer_[at] = '\n';
    }
    return buffer_.size() > kept;
}

std::string_view line_reader::as_text(std::string_view line) {
    constexpr std::string_view byte_order_mark = "\ufeff";
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    if (line.ends_with('\r')) line.remove_suffix(1);

    const bool has_zero_byte = line.find('\0') != none;
    if (!has_zero_byte && is_ascii(line)) return line;
    auto text = composed(line);
    if (has_zero_byte || !text) {
        throw error(
            fmt::format("{}: this is not UTF-8 text{}", place(line_), has_zero_byte ? ": it holds a NUL byte" : ""),
            "save the table as \"CSV UTF-8\"; workbooks, archives, UTF-16 and Latin-1 are not read");
    }
    composed_line_ = std::move(*text);
    return composed_line_;
}

}  // namespace netbake::generator::tables
