/// Sentinels, named missing values and the Huber loss, through every command that meets them.

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "tool/session.hpp"

using namespace netbake::testing;

namespace {

/// A smooth function without noise, whose targets span about 8. `bad_row` takes the place of every so-manieth row.
void write_table(const session& user, const std::string& name, int rows, const std::string& bad_row = "",
                 int period = 50) {
    std::ofstream file(user.path() / name);
    file << "a,b,y\n";
    for (int i = 0; i < rows; ++i) {
        const double a = std::fmod(i * 0.7548776662, 1);
        const double b = std::fmod(i * 0.5698402910, 1);
        const bool is_bad = !bad_row.empty() && i % period == 1;
        file << (is_bad ? bad_row : fmt::format("{},{},{}", a, b, 5 * a + 3 * std::sin(2 * b))) << '\n';
    }
}

const std::string train = "netbake train t.csv --hidden 3 --restarts 2 --epochs 100 -o m.json ";

double rmse_on(const session& user, const std::string& table) {
    return printed_figure(user.succeed("netbake inspect m.json --data " + table).out, table, 1);
}

}  // namespace

TEST_CASE("a sentinel stays out of training, of validation and of stated errors, however short the later table") {
    for (const std::string bad_row : {"99999,0.5,4", "0.5,0.5,-999"}) {
        CAPTURE(bad_row);
        const session user;
        write_table(user, "t.csv", 250, bad_row);
        write_table(user, "short.csv", 3, bad_row);
        const command_result trained = user.succeed(train + "--validation short.csv");
        check_says(trained.err, "left out 5 rows where column");
        check_says(trained.err, "left out 1 row where column");
        CHECK(rmse_on(user, "t.csv") < 0.05);
        CHECK(rmse_on(user, "short.csv") < 0.05);
        check_says(user.succeed("netbake train t.csv --init m.json --epochs 1 -o n.json").err, "left out 5 rows");
        user.succeed("netbake generate m.json --data t.csv --precision int16 -o m.h");
        CHECK(numbers_after(user.succeed("grep ' rows of data' m.h").out, "at most ").at(0) < 0.05);
    }
}

TEST_CASE("a model remembers its missing values") {
    const session user;
    write_table(user, "t.csv", 250, "-1,0.5,4");
    check_says(user.succeed(train + "--missing -1").err, "left out 5 rows with a missing value");
    user.succeed("netbake train t.csv --init m.json --epochs 1 -o m.json");
    CHECK(rmse_on(user, "t.csv") < 0.05);
    check_says(user.succeed("netbake predict m.json t.csv").err, "wrote NaN for 5 rows");
    CHECK_FALSE(contains(user.succeed("netbake predict m.json t.csv --missing none").out, "NaN"));
}

TEST_CASE("the Huber loss fits the good targets however far the others lie") {
    for (const std::string outlier : {"40", "-12345", "1e30"}) {
        CAPTURE(outlier);
        const session user;
        write_table(user, "t.csv", 250, "0.5,0.5," + outlier, 25);
        write_table(user, "clean.csv", 250);
        user.succeed(train + "--missing none --set performance=huber");
        CHECK(rmse_on(user, "clean.csv") < 0.05);
        check_says(user.succeed("netbake inspect m.json").out, "Huber loss");
    }
}
