#pragma once

/// Where the text of a table comes from.

#include <filesystem>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace netbake::generator {

/// A file, a pipe, standard input, or text in memory. Anything that makes a path makes a source.
struct table_source {
    /// "-" is standard input. Beside `text`, the path only names the table in messages.
    std::filesystem::path path;

    /// Read in place of the file where it is set. The caller keeps it alive until the table has been read.
    std::optional<std::string_view> text;

    template <class Path>
        requires std::is_convertible_v<Path, std::filesystem::path>
    table_source(Path file, std::optional<std::string_view> contents = {}) : path(std::move(file)), text(contents) {}
};

}  // namespace netbake::generator
