// A program links with the generator whatever the order of its includes, its compiler and its instruction set.

#include <filesystem>
#include <regex>
#include <sstream>
#include <string>
#include <string_view>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "support/shell.hpp"

using namespace netbake::testing;

namespace {

namespace fs = std::filesystem;

const fs::path generator_folder = NETBAKE_SOURCE_DIR "/generator";

constexpr std::string_view round_trip = R"(
    using line = netbake::scaled_network<netbake::network<float, netbake::input<1>, netbake::dense<1>>>;
    void copy_model() { netbake::write(netbake::read<line>("in.json"), "out.json"); }
)";

/// The names from netbake that the source leaves for the linker to find.
std::string symbols_needed(std::string_view source, const std::string& compiler, std::string_view processor) {
    std::string flags = fmt::format("-std=c++20 -c {} {}", processor, library_include_flags());
    for (const auto& folder : fs::directory_iterator(generator_folder)) {
        const fs::path headers = folder.path() / "include";
        if (fs::is_directory(headers)) flags += " -I" + shell_word(headers.string());
    }
    const scratch_folder folder;
    const command_result compiled = compile(folder, source, flags, compiler);
    REQUIRE_MESSAGE(compiled.succeeded(), compiled.err);
    return run(folder, "nm --undefined-only --just-symbols program | grep netbake").out;
}

}  // namespace

TEST_CASE("write and read need the same symbols in either order of the includes, on any instruction set") {
    const std::string library = "#include <netbake/netbake.hpp>\n";
    const std::string generator = "#include <netbake/generator.hpp>\n";
#if defined(__x86_64__)
    const std::string_view other_processor = "-march=haswell";
#else
    const std::string_view other_processor = "-DNETBAKE_NO_SIMD";
#endif

    // This very program links the generator, so it shows which symbols that defines.
    const std::string own_path = shell_word(fs::read_symlink("/proc/self/exe").string());
    const std::string defined = run({}, "nm --defined-only --just-symbols " + own_path + " | grep typed_file").out;

    for (const std::string compiler : {"g++", "clang++-19"}) {
        const std::string needed = symbols_needed(library + generator + std::string(round_trip), compiler, "");
        CHECK(symbols_needed(generator + library + std::string(round_trip), compiler, other_processor) == needed);

        std::istringstream symbols(needed);
        std::size_t count = 0;
        for (std::string symbol; symbols >> symbol; ++count) CHECK_MESSAGE(contains(defined, symbol), symbol);
        CHECK(count == 2);
    }
}

TEST_CASE("no installed header of the generator opens a namespace called detail") {
    // It would merge with the one in the library's instruction-set namespace, or clash with it.
    const std::regex opens_detail(R"(namespace (\w+::)*detail\b)");
    std::size_t headers = 0;
    for (const auto& file : fs::recursive_directory_iterator(generator_folder)) {
        if (!file.is_regular_file() || !contains(file.path().string(), "/include/netbake/")) continue;
        CHECK_MESSAGE(!std::regex_search(read_text(file), opens_detail), file.path().string());
        ++headers;
    }
    CHECK(headers > 0);
}
