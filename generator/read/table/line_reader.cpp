#include "table/line_reader.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <zlib.h>

#include "support/error.hpp"
#include "support/name_matching.hpp"
#include "support/text.hpp"
#include "table/limits.hpp"

namespace netbake::generator::tables {
namespace {

/// Large enough that system calls cost little, and small enough to stay in the processor's cache.
constexpr std::size_t block_bytes = std::size_t{64} << 10;

constexpr std::size_t npos = std::string::npos;

/// Whether every byte is from 1 to 127. The loop has no early exit, so that it is vectorised.
bool is_plain_ascii(std::string_view text) {
    unsigned char largest = 0;
    for (const char c : text) {
        const auto one_less = static_cast<unsigned char>(c - 1);  // NUL wraps round to 255
        largest = std::max(largest, one_less);
    }
    return largest < 127;
}

std::string reason_for_errno() { return std::generic_category().message(errno); }

}  // namespace

void line_reader::file_closer::operator()(std::FILE* file) const {
    if (file != stdin) std::fclose(file);
}

line_reader::line_reader(const table_source& source) : name_(printable(source.path.string())) {
    if (source.text) {
        unread_text_ = *source.text;
        total_bytes_ = unread_text_.size();
    } else if (source.path == "-") {
        name_ = "standard input";
        file_.reset(stdin);
    } else {
        open(source.path);
    }
}

void line_reader::open(const std::filesystem::path& path) {
    std::error_code failure;
    if (std::filesystem::is_directory(path, failure)) {
        throw error(name_ + ": this is a folder, but a table is a file", "name a CSV file inside it");
    }
    file_.reset(std::fopen(path.string().c_str(), "rb"));
    if (!file_) {
        throw error(fmt::format("{}: cannot open the table: {}", name_, reason_for_errno()),
                    "check the file's name and folder");
    }
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    if (!failure) total_bytes_ = size;
}

void line_reader::rewind() {
    next_line_start_ = 0;
    line_ = 0;
}

std::string line_reader::place(std::size_t line) const { return fmt::format("{}:{}", name_, line); }

std::optional<std::string_view> line_reader::next() {
    std::size_t line_feed = npos;
    std::size_t length = 0;
    do {
        line_feed = buffer_.find('\n', next_line_start_);
        length = std::min(line_feed, buffer_.size()) - next_line_start_;
        if (length > max_row_bytes) {
            throw error(fmt::format("{}: the line is longer than {} MiB", place(line_ + 1), max_row_bytes >> 20),
                        "a table is text, with one row on each line");
        }
    } while (line_feed == npos && read_block());
    if (line_feed == npos && length == 0) return std::nullopt;

    const std::string_view line(buffer_.data() + next_line_start_, length);
    next_line_start_ = line_feed == npos ? buffer_.size() : line_feed + 1;
    ++line_;
    return as_text(line);
}

/// Returns how many bytes there were, which is less than `count` only at the end of the table.
std::size_t line_reader::read_bytes(char* destination, std::size_t count) {
    if (!file_) {
        const std::size_t copied = unread_text_.copy(destination, count);
        unread_text_.remove_prefix(copied);
        return copied;
    }
    if (std::feof(file_.get())) return 0;  // a terminal would wait for more
    const std::size_t copied = std::fread(destination, 1, count, file_.get());
    if (std::ferror(file_.get())) throw error(fmt::format("{}: cannot read the table: {}", name_, reason_for_errno()));
    return copied;
}

/// Appends a block to the buffer, and returns whether there was one.
bool line_reader::read_block() {
    if (is_streaming_) {
        buffer_.erase(0, next_line_start_);
        dropped_bytes_ += std::exchange(next_line_start_, 0);
    }
    const std::size_t old_size = buffer_.size();
    buffer_.resize(old_size + block_bytes);
    char* const block = buffer_.data() + old_size;
    const std::size_t count = read_bytes(block, block_bytes);
    if (checksum_) {
        checksum_ = static_cast<std::uint32_t>(crc32_z(*checksum_, reinterpret_cast<const Bytef*>(block), count));
    }
    buffer_.resize(old_size + count);

    // What a carriage return means depends on the two bytes after it, so the last two of a block wait for the next.
    end_lines_at_lone_returns(old_size - std::min(old_size, std::size_t{2}));
    return count > 0;
}

/// Turns each carriage return that ends a line by itself into a line feed. CR LF is one line end, and so is CR CR LF,
/// which Python's csv module writes on Windows.
void line_reader::end_lines_at_lone_returns(std::size_t from) {
    constexpr std::string_view return_and_feed = "\r\n";
    const std::string_view text = buffer_;
    for (std::size_t at = text.find('\r', from); at != npos; at = text.find('\r', at + 1)) {
        const std::string_view after = text.substr(at + 1, 2);
        const bool may_lead_to_feed = after.starts_with('\n') || return_and_feed.starts_with(after);
        if (!may_lead_to_feed) buffer_[at] = '\n';
    }
}

/// Checks a line, and composes its accents so that one word has one spelling.
std::string_view line_reader::as_text(std::string_view line) {
    while (line.ends_with('\r')) line.remove_suffix(1);
    if (is_plain_ascii(line)) return line;
    line = without_byte_order_mark(line);

    const bool has_nul = line.find('\0') != npos;
    std::optional<std::string> text = composed(line);
    if (has_nul || !text) {
        throw error(fmt::format("{}: this is not UTF-8 text{}", place(line_), has_nul ? ": it holds a NUL byte" : ""),
                    "save the table as \"CSV UTF-8\"; workbooks, archives, UTF-16 and Latin-1 are not read");
    }
    composed_line_ = std::move(*text);
    return composed_line_;
}

}  // namespace netbake::generator::tables
