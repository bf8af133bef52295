// The formulas and facts of every listed function, against <cmath>. The tests go through the lists themselves, so a
// new function is tested as soon as it is listed.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <netbake/kernels/functions/exponential.hpp>
#include <netbake/kernels/functions/reciprocal_root.hpp>
#include <string>
#include <utility>
#include <vector>

#include "model/formulas.hpp"
#include "support/exact_functions.hpp"
#include "support/shell.hpp"

using namespace netbake;
using namespace netbake::generator;
using namespace netbake::testing;

namespace {

using real = long double;

template <class T>
using limits = std::numeric_limits<T>;

/// A function's formula for T, on one number and on a vector, beside its exact form.
template <class T>
struct subject {
    function_facts facts;
    std::function<T(T)> value;
    std::function<T(T)> value_on_a_vector;
    std::function<T(T)> slope;
    std::function<T(T)> slope_on_a_vector;
    exact_function reference = exact_function_named(facts.name);

    std::string name() const { return std::string(facts.name); }
    real exact(real s) const { return reference(s, {}); }
};

template <class T, class F>
T on_a_vector(F f, T s) {
    std::array<T, kernels::native_lanes<T>> lanes{};
    lanes.fill(s);
    kernels::store(lanes.data(), f(kernels::load<kernels::vec<T>>(lanes.data())));
    return lanes.back();
}

template <class T, class Formula>
subject<T> subject_of(const function_facts& facts, Formula formula) {
    const auto value = [=](auto s) { return formula.value(s); };
    const auto slope = [=](auto s) { return formula.slope(s, formula.value(s)); };
    return {facts, value, [=](T s) { return on_a_vector(value, s); }, slope,
            [=](T s) { return on_a_vector(slope, s); }};
}

template <class T>
std::vector<subject<T>> every_function() {
    std::vector<subject<T>> subjects;
    const auto add = [&](auto kind, const auto& op) {
        subjects.push_back(with_formula<T>(op, [&](auto formula) { return subject_of<T>(facts_of(kind), formula); }));
    };
    for (const activation kind : all_activations) add(kind, activation_op{kind});
    for (const function kind : all_functions) add(kind, function_op{kind});
    return subjects;
}

template <class T>
subject<T> function_named(std::string_view name) {
    const std::vector<subject<T>> subjects = every_function<T>();
    return *std::ranges::find(subjects, name, [](const subject<T>& each) { return each.facts.name; });
}

/// Numbers of both signs, whose sizes grow by a constant ratio.
template <class T>
std::vector<T> sweep(real smallest, real largest, real ratio) {
    std::vector<T> points;
    const auto count = static_cast<int>(std::log(largest / smallest) / std::log(ratio));
    for (int k = 0; k <= count; ++k) {
        const auto size = static_cast<T>(smallest * std::pow(ratio, k));
        points.insert(points.end(), {size, -size});
    }
    return points;
}

/// The error in units in the last place of T, at the size of the wanted value or at `least_size` if that is larger.
/// Where the wanted value is NaN or overflows, anything else is infinitely wrong.
template <class T>
double ulps(T got, real wanted, real least_size = 0) {
    if (std::isnan(wanted)) return std::isnan(got) ? 0 : HUGE_VAL;
    if (got == static_cast<T>(wanted)) return 0;
    if (!std::isfinite(got) || std::abs(wanted) > limits<T>::max()) return HUGE_VAL;
    const real size = std::max({std::abs(wanted), least_size, real{limits<T>::min()}});
    const real unit = std::ldexp(real{limits<T>::epsilon()}, std::ilogb(size));
    return static_cast<double>(std::abs(got - wanted) / unit);
}

/// The largest error seen, and where.
struct worst_case {
    double error = 0;
    double at = 0;

    void note(double new_error, double s) {
        if (std::isnan(new_error)) new_error = HUGE_VAL;
        if (new_error > error) *this = {new_error, s};
    }
    void check(const std::string& name, double allowed) const { CHECK_MESSAGE(error <= allowed, name, " at ", at); }
};

/// The error of a value in units in the last place, less what the formula cannot help.
template <class T>
double value_error(const subject<T>& f, T s, T got) {
    const bool is_gelu = f.facts.name == "gelu" || f.facts.name == "gelu_tanh";
    if (is_gelu && s < -1) {
        // The tail is an exponential. Rounding its exponent, which is about ln |value|, moves it by that many units.
        const auto exponent = static_cast<double>(std::min(-std::log(std::abs(f.exact(s))), 1000.0L));
        return ulps(got, f.exact(s), 1e-25L) - 3 * exponent;
    }
    // A sine's error is absolute beyond its first zero.
    const bool oscillates = f.facts.name == "sin" && std::abs(s) > 2;
    return ulps(got, f.exact(s), oscillates ? 0.5L : 0);
}

/// By a central difference. Close to 0 the step shrinks, so as not to cross a kink or a pole.
template <class T>
real exact_slope(const subject<T>& f, real s) {
    const real step = 1e-6L * std::min(std::abs(s), 1.0L);
    return (f.exact(s + step) - f.exact(s - step)) / ((s + step) - (s - step));
}

}  // namespace

TEST_CASE_TEMPLATE("every function's value is within 5 units in the last place", T, float, double) {
    const std::vector<T> points = sweep<T>(1e-12L, 80, 1.003L);
    for (const subject<T>& f : every_function<T>()) {
        worst_case worst;
        for (const T s : points) {
            worst.note(value_error(f, s, f.value(s)), s);
            worst.note(value_error(f, s, f.value_on_a_vector(s)), s);
        }
        worst.check(f.name(), f.facts.name == "exp" ? 8 : 5);  // exp squares its error
    }
}

TEST_CASE_TEMPLATE("every function's slope is its derivative", T, float, double) {
    for (const subject<T>& f : every_function<T>()) {
        worst_case worst;
        for (const T s : sweep<T>(1e-3L, 80, 1.01L)) {
            if (std::isnan(f.exact(s))) continue;
            const real wanted = exact_slope(f, s);
            for (const T got : {f.slope(s), f.slope_on_a_vector(s)}) {
                worst.note(static_cast<double>(std::abs(got - wanted) / std::max(std::abs(wanted), 1.0L)), s);
            }
        }
        worst.check(f.name(), sizeof(T) == 4 ? 3e-6 : 1e-9);  // in double, the difference's own error dominates
    }
}

TEST_CASE_TEMPLATE("every function is right at zero, at infinity and for NaN", T, float, double) {
    constexpr T infinity = limits<T>::infinity();
    for (const subject<T>& f : every_function<T>()) {
        for (const T s : {T(0), infinity, -infinity, limits<T>::quiet_NaN()}) {
            // A clip's missing limits are the largest finite numbers.
            if (f.facts.name == "clip" && std::isinf(s)) continue;
            INFO(f.name(), " at ", s);
            CHECK(ulps(f.value(s), f.exact(s)) <= (s == 0 ? 2 : 0));
            CHECK(ulps(f.value_on_a_vector(s), f.exact(s)) <= (s == 0 ? 2 : 0));
        }
    }
}

TEST_CASE("every activation reaches its limits in constant evaluation") {
    static constexpr std::array extremes{1e10F,
                                         -1e10F,
                                         limits<float>::max(),
                                         limits<float>::lowest(),
                                         limits<float>::infinity(),
                                         -limits<float>::infinity()};
    static constexpr auto folded = [] {
        std::array<std::array<float, extremes.size()>, all_activations.size()> results{};
        for (std::size_t k = 0; k < results.size(); ++k) {
            detail::with_formula<float>(all_activations[k], [&](auto formula) {
                std::ranges::transform(extremes, results[k].begin(), [&](float s) { return formula.value(s); });
            });
        }
        return results;
    }();
    for (std::size_t k = 0; k < folded.size(); ++k) {
        const subject<float> f = function_named<float>(facts_of(all_activations[k]).name);
        for (std::size_t i = 0; i < extremes.size(); ++i) {
            const float s = extremes[i];
            INFO(f.name(), " at ", s);
            CHECK(ulps(folded[k][i], f.value(s)) <= 2);
            if (f.facts.is_ramp || f.facts.level_beyond > 0) CHECK(folded[k][i] == static_cast<float>(f.exact(s)));
        }
    }
}

TEST_CASE_TEMPLATE("logarithms, roots and erf are right from the smallest number to the largest", T, float, double) {
    std::vector<T> points = sweep<T>(limits<T>::denorm_min(), limits<T>::max(), 1.1L);
    points.push_back(limits<T>::max());
    for (const T distance : sweep<T>(limits<T>::epsilon(), 0.5L, 1.05L)) points.push_back(1 + distance);
    for (const auto& [name, allowed] : {std::pair{"log", 3.0}, {"sqrt", 1.0}, {"erf", 5.0}}) {
        const subject<T> f = function_named<T>(name);
        worst_case worst;
        for (const T s : points) {
            worst.note(ulps(f.value(s), f.exact(s)), s);
            worst.note(ulps(f.value_on_a_vector(s), f.exact(s)), s);
        }
        worst.check(name, allowed);
    }

    points.insert(points.end(), {0, limits<T>::infinity(), limits<T>::quiet_NaN()});
    worst_case worst;
    for (const T s : points) {
        const T x = std::abs(s);
        worst.note(ulps(kernels::reciprocal_root(x), 1 / std::sqrt(real{x})), x);
    }
    worst.check("reciprocal_root", 2);
}

TEST_CASE_TEMPLATE("exp overflows and underflows where the exact one does", T, float, double) {
    const subject<T> f = function_named<T>("exp");
    worst_case worst;
    for (const T s : sweep<T>(80, 2000, 1.0002L)) worst.note(ulps(f.value(s), f.exact(s)), s);
    worst.check("exp", 8);
    CHECK(f.value(limits<T>::max()) == limits<T>::infinity());
    CHECK(f.value(limits<T>::lowest()) == 0);
}

TEST_CASE_TEMPLATE("softmax's exponential gives 0 far below the peak", T, float, double) {
    for (const T s : {T(-1000), limits<T>::lowest(), -limits<T>::infinity()}) CHECK(kernels::exponential(s) == 0);
    CHECK(kernels::exponential(T(0)) == 1);
}

TEST_CASE_TEMPLATE("every function keeps to its stated range", T, float, double) {
    std::vector<T> points = sweep<T>(1e-2L, 1e2L, 1.0005L);
    for (const T s : sweep<T>(1e2L, limits<T>::max(), 1.05L)) points.push_back(s);
    for (const subject<T>& f : every_function<T>()) {
        if (f.facts.takes_whole_row) continue;
        worst_case worst;
        for (const T s : points) {
            if (std::isnan(f.exact(s))) continue;
            const T a = f.value(s);
            worst.note(a >= f.facts.range.low && a <= f.facts.range.high ? 0 : 1, s);
        }
        worst.check(f.name(), 0);
    }
}

TEST_CASE("what the facts say of a function's shape is true") {
    for (const subject<double>& f : every_function<double>()) {
        INFO(f.name());
        const bool is_level_on_the_left = std::abs(f.exact(-50) - f.exact(-100)) < 1e-9;
        const bool is_level_on_the_right = std::abs(f.exact(50) - f.exact(100)) < 1e-9;
        CHECK(f.facts.is_ramp == (is_level_on_the_left && std::abs(f.exact(50) - 50) < 1e-9));
        CHECK((f.facts.level_beyond > 0) == (is_level_on_the_left && is_level_on_the_right));
        if (f.facts.level_beyond == 0) continue;
        CHECK(std::abs(f.exact(f.facts.level_beyond) - f.exact(100)) < 1.5e-5);
        CHECK(std::abs(f.exact(-f.facts.level_beyond) - f.exact(-100)) < 1.5e-5);
    }
}

TEST_CASE("every rough formula is within 0.003 of the exact one") {
    for (const activation kind : all_activations) {
        const bool has_one = with_rough_formula(kind, [&](auto formula) {
            const subject<float> f = subject_of<float>(facts_of(kind), formula);
            worst_case values;
            worst_case slopes;
            for (const float s : sweep<float>(1e-3L, 1e3L, 1.002L)) {
                values.note(static_cast<double>(std::abs(f.value_on_a_vector(s) - f.exact(s))), s);
                slopes.note(static_cast<double>(std::abs(f.slope_on_a_vector(s) - exact_slope(f, s))), s);
            }
            values.check(f.name(), 0.003);
            slopes.check(f.name(), 0.003);
        });
        CHECK(has_one == !facts_of(kind).rough_formula.empty());
    }
}

TEST_CASE("every hidden formula is as accurate as a sum needs") {
    constexpr float infinity = limits<float>::infinity();
    std::vector<float> points = sweep<float>(1e-6L, 1e3L, 1.0002L);
    points.push_back(0);
    for (const activation kind : all_activations) {
        if (facts_of(kind).hidden_formula.empty()) continue;
        const subject<float> f =
            with_hidden_formula(kind, [&](auto formula) { return subject_of<float>(facts_of(kind), formula); });
        INFO(f.name());
        worst_case values;
        worst_case slopes;
        for (const float s : points) {
            const real size = f.facts.is_ramp ? std::max(std::abs(real{s}), 1.0L) : 1;
            for (const float got : {f.value(s), f.value_on_a_vector(s)})
                values.note(static_cast<double>(std::abs(got - f.exact(s)) / size), s);
            if (s != 0) slopes.note(static_cast<double>(std::abs(f.slope_on_a_vector(s) - exact_slope(f, s))), s);
        }
        values.check(f.name(), 6e-7);
        slopes.check(f.name(), 3e-6);
        CHECK(std::abs(f.value_on_a_vector(-infinity) - f.exact(-infinity)) < 6e-7L);
        CHECK(f.value_on_a_vector(infinity) == f.exact(infinity));
        CHECK(std::isnan(f.value_on_a_vector(limits<float>::quiet_NaN())));
    }
}

TEST_CASE("pairings give their values") {
    struct expectation {
        pairing kind;
        double value;  ///< of 3 and 2
        double tied;   ///< the value of 2 and 2
    };
    for (const expectation& expected : {expectation{pairing::add, 5, 4},
                                        {pairing::subtract, 1, 0},
                                        {pairing::multiply, 6, 4},
                                        {pairing::divide, 1.5, 1},
                                        {pairing::maximum, 3, 2},
                                        {pairing::minimum, 2, 2},
                                        {pairing::greater, 1, 0},
                                        {pairing::greater_or_equal, 1, 1}}) {
        INFO(std::string(formula_name(expected.kind)));
        with_formula(expected.kind, [&](auto formula) {
            CHECK(formula.value(3.0, 2.0) == expected.value);
            CHECK(on_a_vector([&](auto x) { return formula.value(x, x); }, 2.0) == expected.tied);
        });
    }
}

TEST_CASE("a maximum or a minimum is NaN where either operand is") {
    constexpr float nan = limits<float>::quiet_NaN();
    constexpr float infinity = limits<float>::infinity();
    for (const pairing kind : {pairing::maximum, pairing::minimum}) {
        with_formula(kind, [&](auto formula) {
            CHECK(std::isnan(formula.value(nan, 1.F)));
            CHECK(std::isnan(formula.value(1.F, nan)));
            CHECK(formula.value(-infinity, infinity) == (kind == pairing::maximum ? infinity : -infinity));
        });
    }
}

TEST_CASE("every formula survives -ffast-math") {
    // The program reads floats, and writes each formula's values in float and in double, one by one and on vectors.
    constexpr std::string_view source = R"(
        #include <cstdio>
        #include "model/formulas.hpp"
        using namespace netbake;
        using namespace netbake::generator;
        std::vector<float> points;
        template <class V, class Op> void write_values(Op op) {
            using T = kernels::lane<V>;
            std::vector<T> values(points.begin(), points.end());
            with_formula<T>(op, [&](auto formula) {
                for (std::size_t i = 0; i < values.size(); i += kernels::lanes_in<V>)
                    kernels::store(&values[i], formula.value(kernels::load<V>(&values[i])));
            });
            for (const double value : values) std::fwrite(&value, sizeof value, 1, stdout);
        }
        template <class V> void write_all() {
            for (const activation kind : all_activations) write_values<V>(activation_op{kind});
            for (const function kind : all_functions) write_values<V>(function_op{kind, -1e30, 1e30});
        }
        int main() {
            for (float s; std::scanf("%f", &s) == 1;) points.push_back(s);
            write_all<float>();
            write_all<kernels::vec<float>>();
            write_all<double>();
            write_all<kernels::vec<double>>();
        }
    )";
    std::vector<float> points = sweep<float>(1e-4L, 1e5L, 1.05L);
    points.resize(kernels::round_up(points.size(), 16), 1);
    const scratch_folder folder;
    std::string text;
    for (const float s : points) text += fmt::format("{}\n", s);
    folder.write("points", text);

    const std::string flags = fmt::format("-std=c++20 -O2 -ffast-math -march=native -w {} -I {}",
                                          library_include_flags(), shell_word(NETBAKE_SOURCE_DIR "/generator/core"));
    for (const std::string compiler : {"g++", "clang++-19"}) {
        const command_result built = compile(folder, source, flags, compiler);
        REQUIRE_MESSAGE(built.succeeded(), built.err);
        const std::string bytes = run(folder, "./program < points").out;
        std::vector<double> values(bytes.size() / sizeof(double));
        std::memcpy(values.data(), bytes.data(), values.size() * sizeof(double));

        std::size_t next = 0;
        for (const double allowed : {3e-6, 3e-6, 1e-12, 1e-12}) {
            for (const subject<double>& f : every_function<double>()) {
                worst_case worst;
                for (const float s : points) {
                    const double got = values.at(next++);
                    const real wanted = f.exact(s);
                    // That flag promises nothing about infinity and NaN.
                    if (std::isnan(wanted) || std::abs(wanted) > 1e30L) continue;
                    worst.note(static_cast<double>(std::abs(got - wanted) / std::max(std::abs(wanted), 1.0L)), s);
                }
                worst.check(compiler + ": " + f.name(), allowed);
            }
        }
    }
}

TEST_CASE_TEMPLATE("the sine is accurate far from zero", T, float, double) {
    const subject<T> f = function_named<T>("sin");
    worst_case worst;
    for (const T s : sweep<T>(1, sizeof(T) == 4 ? 2e5L : 1e10L, 1.0002L)) {
        worst.note(static_cast<double>(std::abs(f.value_on_a_vector(s) - f.exact(s))), s);
        worst.note(static_cast<double>(std::abs(f.slope_on_a_vector(s) - std::cos(real{s}))), s);
    }
    worst.check("sin", sizeof(T) == 4 ? 3e-7 : 6e-16);
}
