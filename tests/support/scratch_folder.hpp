#pragma once

/// Temporary folders for tests, so that they can run side by side and leave nothing behind.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace netbake::testing {

/// The whole file. Throws if it cannot be opened.
std::string read_text(const std::filesystem::path& file);

/// A new, empty folder. It is removed with everything in it when this object ends.
class scratch_folder {
public:
    scratch_folder();
    ~scratch_folder();
    scratch_folder(const scratch_folder&) = delete;
    scratch_folder& operator=(const scratch_folder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

    /// Creates or replaces a file, with any folders that its name needs, and returns its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const;
    std::string read(const std::filesystem::path& name) const { return read_text(path_ / name); }

    /// The sorted names of what it holds, hidden files included.
    std::vector<std::string> names() const;

private:
    std::filesystem::path path_;
};

}  // namespace netbake::testing
