#include "formats.hpp"
#include "support/read_file.hpp"
#include "support/reference.hpp"
#include "tool/session.hpp"

using namespace netbake::testing;
namespace fs = std::filesystem;

namespace {

std::vector<fs::path> pages() {
    std::vector<fs::path> all{NETBAKE_SOURCE_DIR "/README.md", NETBAKE_SOURCE_DIR "/examples/README.md"};
    all.insert(all.end(), fs::directory_iterator(NETBAKE_SOURCE_DIR "/docs"), {});
    return all;
}

/// What stands between each opening and the closing after it.
std::vector<std::string> parts_of(const fs::path& page, std::string_view opening, std::string_view closing) {
    const std::string text = netbake::generator::read_file(page, std::size_t{1} << 20);
    std::vector<std::string> parts;
    for (std::size_t at = 0; (at = text.find(opening, at)) != text.npos;) {
        at += opening.size();
        parts.push_back(text.substr(at, text.find(closing, at) - at));
    }
    return parts;
}

}  // namespace

TEST_CASE("the C++ in the documentation compiles") {
    const session user;
    user.succeed("netbake train pump.csv --epochs 5 --restarts 1 -o pump.hpp");
    for (const char* imported : {"net.hpp", "policy.hpp", "kind.hpp"})
        netbake::generator::save({with_random_layers(netbake::generator::graph(4), {{2}})}, user / imported);

    // Each page gets a namespace, and its includes go first.
    std::string includes = "#include <netbake/netbake.hpp>\n#include <vector>\n", code;
    std::size_t samples = 0;
    for (const fs::path& page : pages()) {
        code += fmt::format("namespace page{} {{\nusing namespace netbake;\n", code.size());
        for (const std::string& sample : parts_of(page, "```cpp\n", "```")) {
            std::istringstream lines(sample);
            for (std::string line; std::getline(lines, line);)
                (line.starts_with("#include") ? includes : code) += line + '\n';
            ++samples;
        }
        code += "}\n";
    }
    CHECK(samples > 10);
    const command_result result =
        compile(user, includes + code,
                "-std=c++20 -fsyntax-only -I" + shell_word(NETBAKE_SOURCE_DIR "/generator/api/include") + " -I" +
                    shell_word(NETBAKE_SOURCE_DIR "/generator/core/include") + ' ' + library_include_flags());
    INFO(result.err.substr(0, 3000));
    CHECK(result.succeeded());
}

TEST_CASE("links in the documentation lead to files") {
    for (const fs::path& page : pages()) {
        for (const std::string& link : parts_of(page, "](", ")")) {
            INFO(page.string(), ": ", link);
            CHECK((link.starts_with("http") || fs::exists(page.parent_path() / link.substr(0, link.find('#')))));
        }
    }
}
