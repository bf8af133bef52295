#include "support/read_file.hpp"

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

constexpr std::size_t block_size = std::size_t{16} << 10U;

/// The cause is that of the system call which has just failed.
[[noreturn]] void refuse_unreadable(const std::filesystem::path& file) {
    const std::string cause = std::generic_category().message(errno);
    throw error(fmt::format("{}: cannot be read: {}", file.string(), cause));
}

void check_size(const std::filesystem::path& file, std::uintmax_t size, std::size_t size_limit) {
    if (size > size_limit)
        throw error(fmt::format("{}: is larger than the limit of {}", file.string(), byte_size(size_limit)));
}

}  // namespace

std::string read_file(const std::filesystem::path& file, std::size_t size_limit) {
    // An ordinary file can be refused unread. The size of a pipe shows only as it is read.
    std::error_code size_unknown;
    const std::uintmax_t size = std::filesystem::file_size(file, size_unknown);
    if (!size_unknown) check_size(file, size, size_limit);

    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rb"), &std::fclose);
    if (!stream) refuse_unreadable(file);
    std::string bytes;
    std::array<char, block_size> block{};
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), stream.get())) {
        check_size(file, bytes.size() + count, size_limit);
        bytes.append(block.data(), count);
    }
    if (std::ferror(stream.get()) != 0) refuse_unreadable(file);
    return bytes;
}

}  // namespace netbake::generator
