/// Reading whole files, and writing results without ever leaving a half-written one.

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "support/failure.hpp"
#include "support/output_files.hpp"
#include "support/read_file.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
namespace fs = std::filesystem;
using names = std::vector<std::string>;

TEST_CASE("reading stops at the size limit and names the cause of a failure") {
    const scratch_folder folder;
    const fs::path file = folder.write("five", "12345");
    CHECK(read_file(file, 5) == "12345");
    check_says(failure_of([&] { read_file(file, 4); }), "five: is larger than the limit of 4 bytes");
    check_says(failure_of([&] { read_file("/dev/zero", 1 << 20); }), "larger than the limit of 1.0 MiB");
    check_says(failure_of([&] { read_file(folder / "absent", 5); }), "absent: cannot be read: No such file");
    check_says(failure_of([&] { read_file(folder.path(), 5); }), "Is a directory");
}

TEST_CASE("a replaced file keeps its permissions and its links") {
    const scratch_folder folder;
    const auto owner_only = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(folder.write("real", "old"), owner_only);
    fs::create_symlink("real", folder / "link");
    fs::create_symlink("later", folder / "dangling");

    write_files(std::array{output_file{folder / "link", "new"}, output_file{folder / "dangling", "first"}});
    CHECK(folder.read("real") == "new");
    CHECK(folder.read("later") == "first");
    CHECK(fs::status(folder / "real").permissions() == owner_only);
    CHECK(fs::is_symlink(folder / "link"));
    CHECK(folder.names() == names{"dangling", "later", "link", "real"});
}

TEST_CASE("when one file cannot be written, none is") {
    const scratch_folder folder;
    const std::array<output_file, 3> files{
        {{folder.write("kept", "old"), "new"}, {folder / "fresh", "new"}, {folder / "absent/file", "new"}}};
    check_says(failure_of([&] { write_files(files); }), "there is no folder");
    CHECK(folder.read("kept") == "old");
    CHECK(folder.names() == names{"kept"});
}

TEST_CASE("outputs that would fail or destroy something are refused beforehand") {
    const scratch_folder folder;
    const std::array tables{folder.write("table", "1,2")};
    REQUIRE(run(folder, "ln -s table alias && ln -s loop loop && mkdir folder && mkfifo pipe").succeeded());
    const auto refusal = [&](const std::vector<fs::path>& outputs) {
        return failure_of([&] { check_output_paths(outputs, tables); });
    };
    CHECK(refusal({folder / "a", folder / "b"}).empty());
    check_says(refusal({folder / "alias"}), "it would replace the input");
    check_says(refusal({folder / "a", folder / "folder/../a"}), "named as an output twice");
    check_says(refusal({folder / "folder"}), "it is a folder");
    check_says(refusal({folder / "pipe"}), "not an ordinary file");
    check_says(refusal({folder / "loop"}), "symbolic links");
    check_says(refusal({folder / std::string(300, 'n')}), "too long");
    CHECK(folder.names() == names{"alias", "folder", "loop", "pipe", "table"});
}
