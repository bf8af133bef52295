#include "support/read_file.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator {

std::string read_file(const std::filesystem::path& file, std::size_t size_limit) {
    const auto unreadable = [&] {
        const std::string cause = std::generic_category().message(errno);
        return error(fmt::format("{}: cannot be read: {}", file.string(), cause));
    };
    const auto too_large = [&] {
        return error(fmt::format("{}: is larger than the limit of {}", file.string(), byte_size(size_limit)));
    };

    std::error_code size_unknown;
    if (std::filesystem::file_size(file, size_unknown) > size_limit && !size_unknown) throw too_large();

    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rb"), &std::fclose);
    if (!stream) throw unreadable();
    std::string text;
    std::array<char, 16384> block{};
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), stream.get())) {
        if (text.size() + count > size_limit) throw too_large();
        text.append(block.data(), count);
    }
    if (std::ferror(stream.get()) != 0) throw unreadable();
    return text;
}

}  // namespace netbake::generator
