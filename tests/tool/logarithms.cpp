/// Columns that span decades: which are fitted as logarithms, and that everything made from such a model takes and
/// gives the user's units.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <fstream>
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "tool/session.hpp"

using namespace netbake::testing;
using doctest::Approx;
using nlohmann::json;

namespace {

using numbers = std::vector<double>;

/// Writes a table whose rows `make_row` makes from three numbers, each uniform from 0 to 1.
template <class MakeRow>
void write_table(const session& user, const std::string& name, const std::string& header, MakeRow make_row) {
    constexpr int rows = 300;
    std::mt19937_64 engine(7);  // NOLINT(bugprone-random-generator-seed): the table must be the same in every run
    const auto draw = [&] { return static_cast<double>(engine() >> 11U) * 0x1p-53; };
    std::ofstream table(user.path() / name);
    table << header << '\n';
    for (int row = 0; row < rows; ++row) {
        const double u = draw();
        const double v = draw();
        table << fmt::format("{}\n", fmt::join(make_row(u, v, draw()), ","));
    }
}

double rate_at(double pressure, double kelvin) { return 1e3 * std::sqrt(pressure) * std::exp(-6000 / kelvin); }

/// One of the inputs and one of the targets span decades, and each comes before one that does not.
struct reactor : session {
    reactor() {
        write_table(*this, "t.csv", "pressure,kelvin,rate,heat", [](double u, double v, double) {
            const double pressure = std::pow(10, 4 * u);
            const double kelvin = 400 + 600 * v;
            return numbers{pressure, kelvin, rate_at(pressure, kelvin), 2 * u - v};
        });
    }

    numbers predictions(const std::string& model, const std::string& table = "t.csv") const {
        return numbers_in(succeed(fmt::format("netbake predict {} {}", model, table)).out);
    }
};

const std::string train = "netbake train t.csv --target rate,heat --restarts 1 --epochs 80 ";

std::string logarithms_in(const json& results) { return results["training"].value("logarithms", ""); }

template <class MakeRow>
std::string chosen_for(MakeRow make_row) {
    const session user;
    write_table(user, "t.csv", "a,b,y", make_row);
    return logarithms_in(user.results_of("netbake train t.csv --restarts 1 --epochs 1 -o m.json"));
}

void check_close(const numbers& got, const numbers& wanted, double share) {
    REQUIRE(got.size() == wanted.size());
    for (std::size_t k = 0; k < got.size(); ++k) REQUIRE(got[k] == Approx(wanted[k]).epsilon(share));
}

void check_refused(const session& user, const std::string& command, const std::string& words) {
    const command_result result = user.shell(command);
    CHECK_FALSE(result.succeeded());
    check_says(result.err, words);
}

}  // namespace

TEST_CASE("columns that span decades are chosen") {
    CHECK(chosen_for([](double u, double v, double) { return numbers{std::pow(1e3, u), v, u + v}; }) == "a");
    CHECK(chosen_for([](double u, double v, double noise) {
              return numbers{u, v, std::exp(9 * u - 3 * v) * (0.9 + 0.2 * noise)};
          }) == "y");
    // Most of this rate's rows are in its top decades.
    CHECK(chosen_for([](double u, double v, double) {
              return numbers{u, v, (1 + v) * std::exp(-5000 / (300 + 1200 * u))};
          }) == "y");
}

TEST_CASE("columns that only come near zero, or reach it, are not chosen") {
    CHECK(chosen_for([](double u, double v, double) { return numbers{0.01 + 60 * u, v, 60 * u * v}; }).empty());
    CHECK(chosen_for([](double u, double v, double) { return numbers{u, v, u * u * u}; }).empty());
    CHECK(chosen_for([](double u, double v, double noise) {
              const double peak = std::exp(-30 * (std::pow(u - 0.5, 2) + std::pow(v - 0.5, 2)));
              return numbers{u, v, std::abs(peak + 0.004 * (noise - 0.5))};
          }).empty());
    CHECK(chosen_for([](double u, double v, double noise) {
              return numbers{u, v, std::abs(std::pow(u, 4) + 0.02 * (noise - 0.5))};
          }).empty());
    CHECK(chosen_for([](double u, double v, double noise) {
              return numbers{u, v, std::exp(-8 * u) + 0.01 * noise};
          }).empty());
    CHECK(chosen_for([](double u, double v, double) {
              return numbers{v < 0.02 ? 0 : std::pow(1e4, u), v, u + v};
          }).empty());
}

TEST_CASE("a rate is right in every decade, and finite for any reading") {
    const reactor user;
    check_says(user.succeed(train + "-o m.json").out, "pressure, rate\n");
    user.succeed(R"(printf 'pressure,kelvin\n2,450\n300,700\n9000,950\n0,700\n-5,700\n0.01,700\n' > new.csv)");
    const numbers got = user.predictions("m.json", "new.csv");
    REQUIRE(got.size() == 12);
    CHECK(got[0] / rate_at(2, 450) == Approx(1).epsilon(0.01));
    CHECK(got[2] / rate_at(300, 700) == Approx(1).epsilon(0.01));
    CHECK(got[4] / rate_at(9000, 950) == Approx(1).epsilon(0.01));

    // The floor is near 0.1.
    CHECK(got[6] / rate_at(0.1, 700) == Approx(1).epsilon(0.2));
    CHECK(got[8] == got[6]);
    CHECK(got[10] == got[6]);
}

TEST_CASE("a search fits logarithms too") {
    const reactor user;
    const json found =
        user.results_of("netbake train t.csv --target rate --ignore heat --hidden auto --time 1 -o m.json");
    CHECK(logarithms_in(found) == "pressure, rate");
    CHECK(std::ranges::min(user.predictions("m.json")) > 0);
}

TEST_CASE("headers give the model's values and derivatives in the user's units") {
    const reactor user;
    user.succeed(train + "-o m.json -o fast.hpp -o portable.h");
    user.succeed("netbake generate m.json --plain -o plain.h && netbake generate m.json --tolerance 1 -o rough.hpp");
    user.succeed(R"(printf 'pressure,kelvin\n300,700\n0,700\n' > new.csv)");
    const numbers exact = user.predictions("m.json", "new.csv");

    const command_result ran = compile_and_run(user, R"(
        #include <cstdio>
        #include "fast.hpp"
        #include "plain.h"
        #include "portable.h"
        #include "rough.hpp"
        int main() {
            std::puts("");
            for (const float pressure : {300.0f, 0.0f}) {
                const float x[2] = {pressure, 700};
                float y[2], plain[2], slopes[4];
                portable_jacobian(x, y, slopes);
                plain_predict(x, plain);
                std::printf("%g %g %g %g %g\n", fast::predict({pressure, 700})[0], y[0], plain[0],
                            rough::predict({pressure, 700})[0], slopes[0]);
            }
            return fast::self_test() && rough::self_test() && portable_self_test() ? 0 : 1;
        })",
                                               "-std=c++17 -DNETBAKE_NO_DISPATCH");
    INFO(ran.err);
    REQUIRE(ran.succeeded());
    const numbers got = numbers_in(ran.out);
    REQUIRE(got.size() == 10);
    check_close({got[0], got[1], got[2]}, numbers(3, exact[0]), 1e-4);
    check_close({got[5], got[6], got[7]}, numbers(3, exact[2]), 1e-4);
    CHECK(std::abs(got[3] - exact[0]) <= 1);
    CHECK(got[4] / (rate_at(300, 700) / 600) == Approx(1).epsilon(0.02));  // the rate goes as the root of the pressure
    CHECK(got[9] == 0);
}

TEST_CASE("a model with logarithms goes through ONNX, gives single outputs, and goes on training") {
    const reactor user;
    user.succeed(train + "--precision f64 -o m.json -o m.onnx");
    const numbers exact = user.predictions("m.json");
    check_close(user.predictions("m.onnx"), exact, 1e-9);

    numbers rates;
    for (std::size_t k = 0; k < exact.size(); k += 2) rates.push_back(exact[k]);
    check_close(user.predictions("m.json --outputs rate"), rates, 1e-9);

    for (const std::string model : {"m.json", "m.onnx"}) {
        const json more = user.results_of("netbake train t.csv --epochs 1 -o more.json --init " + model);
        CHECK(logarithms_in(more) == "pressure, rate");
        check_close(user.predictions("more.json"), exact, 0.01);
    }
    user.succeed("netbake errsurf t.csv --model m.json --points 3 --algorithm trainlm --epochs 2 -o surface.csv");
    check_refused(user, "netbake train t.csv --init m.json --log none -o more.json", "--log none contradicts m.json");
    check_refused(user, "(cat t.csv; echo 5,500,0,1) | netbake train - --init m.json -o more.json",
                  "column \"rate\" holds 0 in row 301");
}

TEST_CASE("--log names the columns, which must be positive") {
    const reactor user;
    CHECK(logarithms_in(user.results_of(train + "--log rate,kelvin -o m.json")) == "kelvin, rate");
    CHECK(logarithms_in(user.results_of(train + "--log none -o m.json")).empty());
    CHECK(logarithms_in(user.results_of(train + "--hidden 0 -o m.json")).empty());
    check_refused(user, train + "--log rates -o m.json", "did you mean \"rate\"");
    check_refused(user, "(cat t.csv; echo -2,500,1,1) | netbake train - --log pressure -o m.json",
                  "column \"pressure\" holds -2 in row 301");
}

TEST_CASE("outputs that cannot take logarithms get none, or an error with the remedy") {
    const reactor user;
    user.succeed(train + "-o m.json");
    for (const std::string form : {"--precision int16", "--trainable"}) {
        check_says(user.succeed(train + form + " -o m.hpp").err, "but " + form + " cannot take them");
        check_refused(user, train + form + " --log rate -o m.hpp", "--log cannot go with " + form);
        check_refused(user, "netbake generate m.json -o m.hpp " + form, "train it again with --log none");
    }
}
