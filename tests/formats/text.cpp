/// The helpers in core/support for users' text, names and numbers.

#include <string>
#include <vector>

#include "support/failure.hpp"
#include "support/name_matching.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

using namespace netbake::generator;
using namespace netbake::testing;

TEST_CASE("users' text cannot steer a terminal") {
    CHECK(printable("größe\x1b[2J\r\n\xc2\x9b") == "größe\\x1b[2J\\x0d\\x0a\\xc2\\x9b");
}

TEST_CASE("a long quote is cut between characters") {
    const std::string start(79, 'a');
    CHECK(in_quotes(start + "o") == '"' + start + "o\"");
    CHECK(in_quotes(start + "ö") == '"' + start + "...\"");
}

TEST_CASE("names that people take for the same have one key") {
    CHECK(folded("# Flow__Rate ") == "flow rate");
    CHECK(folded("GRÖSSE") == folded("gro\u0308ße"));
    CHECK(folded("flow rate") != folded("flowrate"));
    CHECK_FALSE(composed("\xff").has_value());
}

TEST_CASE("only a name that is close is suggested") {
    const std::vector<std::string> names{"temperature", "pressure", "x"};
    CHECK(suggestion("presure", names) == "did you mean \"pressure\"? ");
    CHECK(suggestion("Temp", names) == "did you mean \"temperature\"? ");
    CHECK(suggestion("speed", names).empty());
    CHECK(suggestion("y", names).empty());
}

TEST_CASE("a count may have an exponent, but must be whole and exact") {
    CHECK(parse_count("1e4", "n", 1) == 10000);
    CHECK(parse_count("18446744073709551615", "n", 1) == 18446744073709551615U);
    for (const char* const text : {"1.5", "-1", "0", "1e16", "nan", ""})
        check_says(failure_of([&] { parse_count(text, "n", 1); }), "must be a whole number from 1 up");
    check_says(failure_of([] { parse_real("1,5", "n", above_zero); }), "with a decimal point");
}
