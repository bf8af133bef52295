/// What `train` holds out and leaves out, on tables that should trigger each rule and on their look-alikes.

#include <cmath>
#include <fstream>
#include <functional>
#include <random>
#include <string>

#include <fmt/format.h>

#include "tool/session.hpp"

using namespace netbake::testing;

namespace {

class noise {
public:
    /// From -1 to 1.
    double operator()() { return static_cast<double>(random_() % 2'000'001) / 1e6 - 1; }

private:
    std::mt19937_64 random_{5};
};

void write_table(const session& user, const std::string& name, const std::string& header, int rows,
                 const std::function<std::string(int)>& row) {
    std::ofstream file(user.path() / name);
    file << header << '\n';
    for (int i = 0; i < rows; ++i) file << row(i) << '\n';
}

command_result train(const session& user, const std::string& arguments) {
    return user.succeed("netbake train --hidden 4 --restarts 2 --epochs 60 -o m.json " + arguments);
}

}  // namespace

TEST_CASE("a column in even steps stays an input where the target is a curve along it") {
    const session user;
    noise next;
    for (const std::string name : {"time", "angle"}) {
        write_table(user, "t.csv", name + ",ambient,y", 300, [&](int i) {
            const double ambient = 25 + 0.1 * next();
            return fmt::format("{},{},{}", i, ambient, ambient + 60 * std::exp(-i / 80.0) + 0.05 * next());
        });
        CHECK(printed_figure(train(user, "t.csv").out, "test", 1) < 0.5);
    }
}

TEST_CASE("a sweep of gigahertz and a sorted duration are no clocks") {
    const session user;
    noise next;
    const auto write_with = [&](const std::string& name, const std::function<double(int)>& value) {
        write_table(user, "t.csv", name + ",b,y", 200, [&](int i) {
            const double b = next();
            return fmt::format("{},{},{}", value(i), b, b + i / 200.0);
        });
    };
    write_with("freq_hz", [](int i) { return 1.5e9 + 5e6 * i; });
    check_says(train(user, "t.csv").out, "freq_hz, b");
    write_with("cure_time", [&](int i) { return i + 0.45 * next(); });
    check_says(train(user, "t.csv").out, "cure_time, b");
}

TEST_CASE("a log's clock is left out, and shows its order where noise hides the inputs' drift") {
    const session user;
    noise next;
    double wandering = 0;
    write_table(user, "t.csv", "time,a,y", 800, [&](int i) {
        wandering += next();
        return fmt::format("{},{},{}", 0.5 * i, next(), wandering);
    });
    const command_result trained = train(user, "t.csv");
    check_says(trained.err, "left out the column \"time\"");
    check_says(trained.out, "in blocks of rows");
    check_says(train(user, "t.csv --keep time").out, "time, a");
}

TEST_CASE("two units that take turns in one log are held out in blocks") {
    const session user;
    noise next;
    double inputs[2]{0, 50};
    double targets[2]{0, 50};
    write_table(user, "t.csv", "unit,a,y", 800, [&](int i) {
        inputs[i % 2] += next();
        targets[i % 2] += next();
        return fmt::format("{},{},{}", i % 2 == 0 ? "left" : "right", inputs[i % 2], targets[i % 2]);
    });
    check_says(train(user, "t.csv").out, "in blocks of rows");
}

TEST_CASE("files are held out whole, and a range that only they cover is named") {
    const session user;
    noise next;
    for (const int temperature : {20, 60}) {
        write_table(user, fmt::format("at{}.csv", temperature), "p,temperature,y", 100, [&](int) {
            const double p = next();
            return fmt::format("{},{},{}", p, temperature + next(), p * temperature);
        });
    }
    const command_result by_file = train(user, "at20.csv at60.csv");
    CHECK(printed_figure(by_file.out, "test", 0) == 100);
    check_says(by_file.err, "\"temperature\" was trained only from");

    const command_result by_row = train(user, "at20.csv at60.csv --split-by rows");
    CHECK(printed_figure(by_row.out, "test", 0) == 30);
    CHECK_FALSE(contains(by_row.err, "was trained only from"));
}

TEST_CASE("a test table takes the test share's place, even with a target that has no logarithm") {
    const session user;
    write_table(user, "t.csv", "x,y", 100, [](int i) { return fmt::format("{},{}", i / 99.0, std::exp(i / 10.0)); });
    write_table(user, "test.csv", "x,y", 7, [](int i) { return fmt::format("{},{}", i / 99.0, i); });
    const std::string out = train(user, "t.csv --log y --test test.csv").out;
    CHECK(printed_figure(out, "training", 0) == 85);
    CHECK(printed_figure(out, "test", 0) == 7);
}
