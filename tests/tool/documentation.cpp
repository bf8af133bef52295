/// The manual stays true: its C++ compiles, and its links lead to a file and to a heading in it.

#include <cctype>
#include <cstddef>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "formats.hpp"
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
    const std::string text = read_text(page);
    std::vector<std::string> parts;
    std::size_t found = text.find(opening);
    while (found != text.npos) {
        const std::size_t start = found + opening.size();
        parts.push_back(text.substr(start, text.find(closing, start) - start));
        found = text.find(opening, start);
    }
    return parts;
}

/// What follows # in a link to a heading, by GitHub's rule: lower case, hyphens for spaces, and no other punctuation.
std::string anchor_of(std::string_view heading) {
    std::string anchor;
    for (const char c : heading) {
        const auto byte = static_cast<unsigned char>(c);
        if (c == ' ') anchor += '-';
        if (std::isalnum(byte) != 0 || c == '-' || c == '_') anchor += static_cast<char>(std::tolower(byte));
    }
    return anchor;
}

bool has_heading(const fs::path& page, const std::string& anchor) {
    return std::ranges::count(parts_of(page, "# ", "\n"), anchor, anchor_of) > 0;
}

}  // namespace

TEST_CASE("the C++ in the documentation compiles") {
    const session user;
    user.succeed("netbake train pump.csv --epochs 5 --restarts 1 -o pump.hpp");
    for (const char* imported : {"net.hpp", "policy.hpp", "kind.hpp"})
        netbake::generator::save({with_random_layers(netbake::generator::graph(4), {{2}})}, user / imported);

    // Each page gets a namespace, and its includes go first.
    std::string includes = "#include <netbake/netbake.hpp>\n#include <vector>\n";
    std::string code;
    std::size_t samples = 0;
    for (const fs::path& page : pages()) {
        code += fmt::format("namespace page{} {{\nusing namespace netbake;\n", code.size());
        for (const std::string& sample : parts_of(page, "```cpp\n", "```")) {
            std::istringstream lines(sample);
            for (std::string line; std::getline(lines, line);) {
                std::string& destination = line.starts_with("#include") ? includes : code;
                destination += line + '\n';
            }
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

TEST_CASE("links in the documentation lead to files and headings") {
    for (const fs::path& page : pages()) {
        for (const std::string& link : parts_of(page, "](", ")")) {
            INFO(page.string(), ": ", link);
            const bool is_lambda_in_code = contains(link, " ");
            if (is_lambda_in_code || link.starts_with("http")) continue;
            const std::size_t hash = link.find('#');
            const fs::path file = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
            CHECK(fs::exists(file));
            if (hash != link.npos && fs::exists(file)) CHECK(has_heading(file, link.substr(hash + 1)));
        }
    }
}
