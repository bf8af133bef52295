// Training as a whole: at compile time and at run time, off the heap, and on input that it must refuse.

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <new>
#include <span>
#include <vector>

#include "library/problems.hpp"

using namespace netbake;
using namespace netbake::testing;

// The tests count allocations.
// Every form that is released by the plain or the aligned delete is replaced, so AddressSanitizer sees matching pairs.
static std::size_t allocations = 0;

[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
    ++allocations;
    const auto step = static_cast<std::size_t>(alignment);
    return std::aligned_alloc(step, (size / step + 1) * step);
}
[[gnu::noinline]] void* operator new(std::size_t size) { return operator new(size, std::align_val_t{16}); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return operator new(size); }
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { operator delete(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { operator delete(memory); }

namespace {

// The lecture's worked example. Its figures are printed to four places, and some are truncated.
using lecture = network<double, input<1>, dense<4, logsig, no_bias>, dense<1, logsig, no_bias>>;
constexpr lecture untrained{{0.2, 0.3, 0.4, 0.5, 0.5, 0.2, 0.1, 0.4}};
constexpr lecture after_one_step = [] {
    lecture net = untrained;
    learn(net, {{0.0}, {0.5}}, 1.0);
    return net;
}();
constexpr network<double, input<1>, dense<4, logsig, no_bias>> lecture_hidden{{0.2, 0.3, 0.4, 0.5}};
static_assert(lecture_hidden({0.0}) == std::array{0.5, 0.5, 0.5, 0.5});
static_assert(distance(untrained({0.0}), std::array{0.6457}) < 1e-4);
static_assert(distance(after_one_step.parameters, std::array{0.2, 0.3, 0.4, 0.5, 0.4833, 0.1833, 0.0833, 0.3833}) <
              1e-4);
static_assert(distance(lecture_hidden({0.05}), std::array{0.5025, 0.5037, 0.5050, 0.5062}) < 1e-4);
static_assert(distance(after_one_step({0.05}), std::array{0.6390}) < 1e-4);

constexpr gate start = gate::random(1);

using classifier = network<double, input<3>, dense<4, tansig>, dense<3, softmax>>;

/// How many samples the network gives the wrong label.
std::size_t mistakes(const classifier& net, std::span<const classifier::sample> samples) {
    return static_cast<std::size_t>(std::ranges::count_if(samples, [&](const classifier::sample& s) {
        const auto y = net(s.input);
        const auto label = static_cast<std::size_t>(std::ranges::max_element(y) - y.begin());
        return s.target[label] != 1;
    }));
}

}  // namespace

TEST_CASE_TEMPLATE("a trainer runs and resumes in constant expressions, and off the heap at run time", Trainer, online,
                   trainbp, trainbpx, traingd, traingdm, traingda, traingdx, trainrp, trainscg, trainlm, trainbr,
                   adam) {
    static constexpr auto whole = train(start, xor_table, Trainer{}, {.epochs = 4});
    static constexpr auto first_half = train(start, xor_table, Trainer{}, {.epochs = 2});
    static constexpr auto both_halves = resume(first_half, xor_table);
    static_assert(whole.epochs == 4 && both_halves.epochs == 4 && whole.net != start);
    static_assert(both_halves.net == whole.net && both_halves.error == whole.error &&
                  both_halves.memory == whole.memory);

    const std::size_t before = allocations;
    const auto at_run_time = resume(first_half, xor_table);
    CHECK(allocations == before);
    CHECK(distance(at_run_time.net.parameters, whole.net.parameters) < 1e-7);
}

TEST_CASE("no call of the library allocates") {
    static std::array<double, workspace_size<gate, trainlm>> memory;
    const std::array<double, 80> x{};
    std::array<double, 40> y{};
    std::size_t states = 0;

    const std::size_t before = allocations;
    gate net = gate::random(2, xor_table);
    learn(net, xor_table[1], 0.1);
    const auto fit = train(net, xor_table, trainlm{}, {.epochs = 3}, validate_on(xor_table), in_workspace(memory),
                           on_epoch([&](const epoch_report&) { ++states; }));
    const double error = assess(fit.net, xor_table).error;
    const auto scaled = train(scaled_network<gate>::random(1, xor_table), xor_table, trainlm{}, {.epochs = 3});
    bake(scaled.net).predict_batch(x.data(), y.data(), y.size());
    bake(fit.net).predict_batch(x.data(), y.data(), y.size());
    const std::size_t after = allocations;

    CHECK(after == before);
    CHECK(states == 4);
    CHECK(error == doctest::Approx(fit.error));
    CHECK(y.back() == doctest::Approx(fit.net({0, 0})[0]));

    // The count would have shown an allocation.
    operator delete(operator new(1));
    CHECK(allocations > after);
}

TEST_CASE("training says when it diverged or had no samples") {
    const std::array<gate::sample, 1> spoilt{{{{std::nan(""), 0}, {1}}}};
    const auto diverged = train(start, spoilt, online{});
    CHECK(diverged.stopped_by == stop_reason::diverged);
    CHECK(diverged.net == start);

    const std::span<const gate::sample> none;
    const auto idle = train(start, none);
    CHECK(idle.stopped_by == stop_reason::diverged);
    CHECK(std::isnan(idle.error));
    CHECK(idle.net == start);
    CHECK(std::isnan(assess(start, none).error));
}

TEST_CASE("a softmax network refuses targets that are not probabilities") {
    const classifier net = classifier::random(1);
    const auto good = random_samples<classifier>(20);
    const auto trained = train(net, good, trainlm{}, {.epochs = 2});

    constexpr double infinity = std::numeric_limits<double>::infinity();
    const std::array<double, 3> wrong_targets[] = {
        {1, -1, -1}, {0, 0, 0}, {1, 1, 0}, {2, -1, 0}, {0.9, 0.1, 0.1}, {std::nan(""), 0, 1}, {infinity, 0, 0}};
    for (const auto& target : wrong_targets) {
        auto bad = good;
        bad.back().target = target;

        for (const auto& fit : {train(net, bad), train(net, good, trainlm{}, {}, validate_on(bad))}) {
            CHECK(fit.stopped_by == stop_reason::bad_targets);
            CHECK(std::isnan(fit.error));
            CHECK(fit.epochs == 0);
            CHECK(fit.net == net);
        }

        const auto refused = resume(trained, bad);
        CHECK(refused.stopped_by == stop_reason::bad_targets);
        CHECK(std::isnan(refused.error));
        CHECK(refused.net == trained.net);
        CHECK(resume(refused, good).net == resume(trained, good).net);

        CHECK(std::isnan(assess(net, bad).error));

        classifier stepped = net;
        CHECK(std::isnan(learn(stepped, bad.back(), 0.1)));
        CHECK(stepped == net);
    }
}

TEST_CASE("a softmax network takes soft targets, also when they were rounded") {
    auto samples = random_samples<classifier>(20);
    samples[0].target = {0.333, 0.333, 0.333};
    samples[1].target = {0.9, 0.05, 0.05};
    const classifier net = classifier::random(1);
    const auto fit = train(net, samples, trainlm{}, {.epochs = 3});
    CHECK(fit.stopped_by == stop_reason::epochs);
    CHECK(fit.error < assess(net, samples).error);
}

TEST_CASE_TEMPLATE("a softmax output learns to classify", Trainer, trainlm, adam) {
    const auto samples = random_samples<classifier>(150);
    Trainer trainer;
    if constexpr (std::is_same_v<Trainer, adam>) trainer = {.lr = 0.03, .batch_size = 32};
    const auto fit = train(classifier::random(1), samples, trainer, {.epochs = 200, .goal = 0.03});
    CHECK(fit.stopped_by == stop_reason::goal);
    CHECK(fit.error == doctest::Approx(assess(fit.net, samples).error));
    CHECK(mistakes(fit.net, samples) <= 2);
}

TEST_CASE("adam follows its formula") {
    const adam trainer{.lr = 0.01, .beta1 = 0.8, .beta2 = 0.95, .epsilon = 1e-3, .weight_decay = 0.1};
    gate expected = start;
    std::array<double, gate::parameter_count> mean{};
    std::array<double, gate::parameter_count> square{};
    for (int step = 1; step <= 10; ++step) {
        const auto g = assess(expected, xor_table).gradient;
        for (std::size_t i = 0; i < g.size(); ++i) {
            mean[i] = 0.8 * mean[i] + 0.2 * g[i];
            square[i] = 0.95 * square[i] + 0.05 * g[i] * g[i];
            const double m = mean[i] / (1 - std::pow(0.8, step));
            const double v = square[i] / (1 - std::pow(0.95, step));
            expected.parameters[i] -= 0.01 * (m / (std::sqrt(v) + 1e-3) + 0.1 * expected.parameters[i]);
        }
    }
    const auto fit = train(start, xor_table, trainer, {.epochs = 10});
    CHECK(fit.chosen_epoch == 10);
    CHECK(distance(fit.net.parameters, expected.parameters) < 1e-13);
}

TEST_CASE("adam's order of rows is a permutation that depends on the seed") {
    for (const std::size_t count : {1U, 2U, 5U, 64U, 65U, 1000U}) {
        const detail::shuffled<detail::typed_samples<gate::sample>> order{{nullptr, count}, count};
        std::vector<bool> seen(count);
        for (std::size_t q = 0; q < count; ++q) seen.at(order.index(q)) = true;
        CHECK(seen == std::vector<bool>(count, true));
    }
    const auto trained = [](std::uint64_t seed) {
        return train(start, xor_table, adam{.lr = 0.01, .batch_size = 1, .seed = seed}, {.epochs = 20}).net;
    };
    CHECK(trained(1) == trained(1));
    CHECK(trained(1) != trained(2));
}
