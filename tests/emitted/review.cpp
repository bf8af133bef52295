// Headers as a reviewer meets them: their opening, their length, their exact text, and what MISRA's checker says.
// After a change that is meant, run with UPDATE_GOLDEN=1 and read the differences in tests/emitted/golden.

#include <cstdlib>
#include <regex>
#include <set>

#include "formats.hpp"
#include "support/random_graph.hpp"
#include "support/read_file.hpp"
#include "support/reference.hpp"
#include "tool/session.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using netbake::activation;

namespace {

std::size_t line_count(const std::string& text) { return static_cast<std::size_t>(std::ranges::count(text, '\n')); }

/// The rules that docs/microcontrollers.md lists, in the rows of its table of them.
std::set<std::string> documented_deviations() {
    const std::string page = read_file(NETBAKE_SOURCE_DIR "/docs/microcontrollers.md", 1U << 20U);
    const std::regex row(R"(\n\| (\d+\.\d+) \()");
    return {std::sregex_token_iterator(page.begin(), page.end(), row, 1), std::sregex_token_iterator()};
}

}  // namespace

TEST_CASE("the pump's header opens with its origin and its weights, and is short") {
    const session user;
    user.succeed("netbake train pump.csv --epochs 20 --restarts 1 -o pump.json");
    user.succeed("netbake generate pump.json --calls predict -o pump.hpp");
    const std::string header = user.read("pump.hpp");
    CHECK(std::regex_search(
        header.substr(0, header.find('\n')),
        std::regex(R"(^// Baked by netbake \d+\.\d+\.\d+ from "pump.json" \(CRC-32 [0-9a-f]{8}\)\.$)")));
    CHECK(line_count(header.substr(0, header.find("layer1_weights"))) < 50);
    CHECK(line_count(header) < 600);
    for (const char* call : {"predict_batch", "jacobian", "self_test", "in_range"}) CHECK_FALSE(contains(header, call));

    for (const char* precision : {"f32", "int16", "int8"}) {
        user.succeed(
            fmt::format("netbake generate pump.json --plain --precision {} -o plain.h -o plain.hpp", precision));
        for (const char* file : {"plain.h", "plain.hpp"}) {
            INFO(std::string(precision), " ", std::string(file));
            CHECK(line_count(user.read(file)) < 150);
            for (const char* word : {"asm", "union", "_cast", "memcpy", "vector_size", "__attribute__"}) {
                CHECK_FALSE(contains(user.read(file), word));
            }
        }
    }
}

TEST_CASE("small headers are as the golden files have them") {
    const session user;
    const std::filesystem::path golden = NETBAKE_SOURCE_DIR "/tests/emitted/golden";
    std::filesystem::copy(golden / "gate.json", user.path());
    const std::array<std::pair<const char*, const char*>, 4> forms{{{"plain.hpp", "--plain"},
                                                                    {"plain_int8.h", "--plain --precision int8"},
                                                                    {"tiled.h", ""},
                                                                    {"vector.hpp", "--calls predict"}}};
    for (const auto& [file, options] : forms) {
        user.succeed(fmt::format("netbake generate gate.json --name gate {} -o {}", options, file));
        const std::filesystem::path kept = golden / (std::string(file) + ".txt");
        if (std::getenv("UPDATE_GOLDEN") != nullptr) {
            std::filesystem::copy_file(user / file, kept, std::filesystem::copy_options::overwrite_existing);
        }
        const command_result differences = user.shell(fmt::format("diff {} {}", shell_word(kept.string()), file));
        INFO(differences.out, differences.err);
        CHECK(differences.succeeded());
    }
}

TEST_CASE("plain C passes cppcheck's MISRA checks, but for the rules that the manual lists") {
    const session user;
    const call_set all{.batch = true, .jacobian = true, .in_range = true, .self_test = true};
    const call_set for_integers{.batch = true, .in_range = true, .self_test = true};
    graph chain = with_random_layers(graph(3), {{4, activation::relu}, {4, activation::tansig}, {4, activation::silu}});
    chain.append(dense_op{{90, -70, 80, 60}, {}, activation::gelu}, 1);
    save(with_unit_ranges(network_of_every_step()), user / "a.h", {.calls = all, .plain = true});
    save(with_unit_ranges(chain), user / "b.h",
         {.integers = integer_width::int16, .calls = for_integers, .plain = true});
    save(with_unit_ranges(with_random_layers(chain, {{3, activation::softmax}})), user / "c.h",
         {.integers = integer_width::int8, .plain = true});
    save(with_unit_ranges(with_random_layers(chain, {{2, activation::sine}})), user / "d.h",
         {.integers = integer_width::int8, .plain = true});
    save(with_unit_ranges(with_random_layers(chain, {{2, activation::sine}})), user / "e.h",
         {.number_type = precision::f64, .plain = true});
    std::string found;
    for (const char* name : {"a", "b", "c", "d", "e"}) {
        user.write(fmt::format("{}.c", name), fmt::format("#include \"{}.h\"\n", name));
        found += user
                     .succeed(fmt::format(
                         "cppcheck --quiet --addon=misra --std=c99 --template='{{id}} {{file}}:{{line}}' {}.c", name))
                     .err;
    }
    const std::set<std::string> allowed = documented_deviations();
    CHECK(allowed.size() <= 6);
    std::istringstream lines(found);
    std::set<std::string> met;
    for (std::string rule, place; lines >> rule >> place;) {
        INFO(rule, " at ", place);
        met.insert(rule.substr(rule.rfind('-') + 1));
        CHECK(allowed.contains(rule.substr(rule.rfind('-') + 1)));
    }
    // This also shows that the checker ran.
    CHECK(met == allowed);
}
