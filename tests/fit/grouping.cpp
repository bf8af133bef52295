// What is held out whole: tables that should have groups, and tables that look like them but should not.
#include "fit/grouping.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <set>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include "fit/few_points.hpp"
#include "fit/rows.hpp"
#include "fit/split.hpp"

using namespace netbake;
using namespace netbake::generator;

namespace {

using row = std::array<double, 3>;  ///< two inputs and a target
using indices = std::vector<std::size_t>;

class noise {
public:
    /// From -1 to 1.
    double operator()() { return static_cast<double>(random_() % 2'000'001) / 1e6 - 1; }

private:
    std::mt19937_64 random_{7};
};

dataset grouped(const std::vector<row>& rows) {
    dataset data{{{"a"}, {"b"}}, {{"y"}}, rows.size(), {}, {}, {}};
    for (const auto& [a, b, y] : rows) {
        data.inputs.insert(data.inputs.end(), {a, b});
        data.targets.push_back(y);
    }
    data.groups = choose_groups(data);
    return data;
}

/// The second input follows the first, so that sorting by any column makes all three smooth.
std::vector<row> independent_rows(std::size_t count) {
    noise next;
    std::vector<row> rows(count);
    for (auto& [a, b, y] : rows) {
        a = next();
        b = a + 0.1 * next();
        y = a + b;
    }
    return rows;
}

/// Five settings by eleven, in nested loops.
template <class Function>
std::vector<row> readings(std::size_t repeats, double jitter, Function target) {
    noise next;
    std::vector<row> rows;
    for (int outer = 0; outer < 5; ++outer) {
        for (int inner = 0; inner < 11; ++inner) {
            const double a = outer / 4.0;
            const double b = inner / 10.0;
            for (std::size_t k = 0; k < repeats; ++k)
                rows.push_back({a + jitter * next(), b + jitter * next(), target(a, b)});
        }
    }
    return rows;
}

double gentle(double a, double b) { return b + 0.1 * a * b; }

/// Checks that no two parts have a group in common, given each row's true group.
template <class GroupOf>
void check_apart(const std::vector<indices>& parts, GroupOf group_of) {
    std::set<std::size_t> all;
    std::size_t total = 0;
    for (const indices& part : parts) {
        std::set<std::size_t> groups;
        for (const std::size_t index : part) groups.insert(group_of(index));
        CHECK_FALSE(groups.empty());
        total += groups.size();
        all.merge(groups);
    }
    CHECK(all.size() == total);
}

std::vector<indices> parts_of(const row_split& split) { return {split.training, split.validation, split.test}; }

}  // namespace

TEST_CASE("independent rows get the plain split, however they are sorted") {
    std::vector<row> rows = independent_rows(600);
    for (std::size_t key = 0; key <= 3; ++key) {
        const dataset data = grouped(rows);
        CHECK(data.groups.of_row.empty());
        CHECK(parts_of(split_rows(data, {}, key)) == parts_of(split_rows(data.rows, {}, key)));
        std::ranges::sort(rows, {}, [&](const row& each) { return each[key % 3]; });
    }
}

TEST_CASE("grids, curves and truth tables have no groups") {
    CHECK(grouped(readings(1, 0, gentle)).groups.of_row.empty());
    CHECK(grouped(readings(1, 0.002, gentle)).groups.of_row.empty());

    std::vector<row> curve;
    std::vector<row> truth_table;
    for (int k = 0; k < 400; ++k) {
        const double x = k / 200.0 - 1;
        curve.push_back({x, x * x, std::sin(9 * x)});
        truth_table.push_back({1.0 * (k % 2), 1.0 * (k / 2 % 2), k % 4 == 3 ? 1.0 : 0.0});
    }
    CHECK(grouped(curve).groups.of_row.empty());
    CHECK(grouped(truth_table).groups.of_row.empty());
}

TEST_CASE("copies and near copies stay together, in the split and in the folds") {
    for (const double jitter : {0.0, 1e-5, 0.003}) {
        CAPTURE(jitter);
        const dataset data = grouped(readings(10, jitter, gentle));
        const auto setting = [](std::size_t index) { return index / 10; };
        const row_split split = split_rows(data, {}, 1);
        check_apart(parts_of(split), setting);
        CHECK(split.test.size() == 80);
        check_apart(deal_into_parts(all_rows(data), 5), setting);
    }
}

TEST_CASE("rows in time order are held out in blocks, and the last are the test") {
    noise next;
    std::vector<row> rows(800);
    for (std::size_t k = 1; k < rows.size(); ++k) {
        rows[k] = {rows[k - 1][0] + next(), next(), rows[k - 1][2] + next()};
    }
    const row_split split = split_rows(grouped(rows), {}, 3);
    check_apart(parts_of(split), [](std::size_t index) { return index / 40; });
    CHECK(split.test.front() == 680);
}

TEST_CASE("even two files give three parts, with a whole file to test on") {
    for (const std::size_t files : indices{2, 3, 6}) {
        dataset data = grouped(independent_rows(300));
        for (std::size_t k = 0; k < data.rows; ++k) data.file_of_row.push_back(k * files / data.rows);
        data.groups = choose_groups(data);
        const row_split split = split_rows(data, {}, 1);
        const auto file = [&](std::size_t index) { return data.file_of_row[index]; };
        CHECK(split.test.size() == data.rows / files);
        CHECK_FALSE(split.validation.empty());
        check_apart({split.training, split.test}, file);
        if (files > 2) check_apart(parts_of(split), file);
    }
}

TEST_CASE("the only row of a class is for training") {
    dataset data = grouped(independent_rows(40));
    data.target_columns.front().categories = {"common", "rare"};
    data.targets = {0, 1};
    for (std::size_t k = 1; k < data.rows; ++k) data.targets.insert(data.targets.end(), {1, 0});
    for (std::uint64_t seed = 0; seed < 20; ++seed) CHECK(split_rows(data, {}, seed).training.front() == 0);
}

TEST_CASE("many readings of few points get a weight decay, and single readings none") {
    const auto decay_for = [](const std::vector<row>& rows) {
        const dataset data = grouped(rows);
        return decay_for_points(untrained_model(data, indices{10}, activation::tansig), data, {}).value_or(0);
    };
    CHECK(decay_for(readings(4, 1e-4, gentle)) >= 1e-6);
    CHECK(decay_for(readings(1, 1e-4, gentle)) == 0);
}

TEST_CASE("rows that come in batches of like ones are not in time order") {
    noise next;
    std::vector<row> rows;
    for (int batch = 0; batch < 60; ++batch) {
        const double level = next();
        for (int k = 0; k < 8; ++k) rows.push_back({level + 0.1 * next(), next(), level});
    }
    CHECK(grouped(rows).groups.of_row.empty());
}
