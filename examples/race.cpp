// Every trainer, with its default parameters, from the same 30 starts to the same error.
// The two problems follow MathWorks' "Choose a Multilayer Neural Network Training Function"; the samples are our own.

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <numbers>
#include <span>
#include <string>
#include <string_view>

#include "lesson.hpp"

using namespace netbake;

namespace {

constexpr std::size_t starts = 30;
constexpr std::size_t most_epochs = 500;

template <class Network>
struct problem {
    std::span<const typename Network::sample> samples;
    double goal;  // a mean squared error

    /// The same goal, in the measure that a trainer watches.
    template <class Trainer>
    double goal_for() const {
        constexpr std::string_view name = Trainer::name;
        if (name == "online") return std::sqrt(goal);
        const bool sums = name == "trainbp" || name == "trainbpx" || name == "trainbr";
        return sums ? goal * static_cast<double>(samples.size()) : goal;
    }
};

struct score {
    std::string trainer;
    std::size_t finished = 0;
    double epochs = 0;  // the mean over all starts, whether they finished or not
    double milliseconds = 0;
};

template <class Trainer, class Network>
score run(const problem<Network>& task) {
    score result{std::string(Trainer::name)};
    const stop_rules rules{.epochs = most_epochs, .goal = task.template goal_for<Trainer>()};
    const auto began = std::chrono::steady_clock::now();
    for (std::size_t seed = 1; seed <= starts; ++seed) {
        const auto fit = train(Network::random(seed), task.samples, Trainer{}, rules);
        if (fit.stopped_by == stop_reason::goal) ++result.finished;
        result.epochs += static_cast<double>(fit.epochs) / starts;
    }
    const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - began;
    result.milliseconds = elapsed.count() / starts;
    return result;
}

template <class Network>
void race(const char* title, const problem<Network>& task) {
    std::array scores{run<online>(task),   run<trainbp>(task),  run<trainbpx>(task), run<traingd>(task),
                      run<traingdm>(task), run<traingda>(task), run<traingdx>(task), run<trainrp>(task),
                      run<trainscg>(task), run<trainlm>(task),  run<trainbr>(task),  run<adam>(task)};
    std::ranges::sort(scores, [](const score& a, const score& b) {
        return a.finished != b.finished ? a.finished > b.finished : a.epochs < b.epochs;
    });

    std::printf("%s, to a mean squared error of %g within %zu epochs\n", title, task.goal, most_epochs);
    std::puts("trainer   finished  mean epochs  mean ms");
    for (const score& each : scores) {
        std::printf("%-9s %5zu/%zu  %11.1f  %7.3f\n", each.trainer.c_str(), each.finished, starts, each.epochs,
                    each.milliseconds);
    }
    // Times depend on the machine, so the conclusion rests on epochs.
    const score& plain = *std::ranges::find(scores, traingd::name, &score::trainer);
    const score& second_order = *std::ranges::find(scores, trainlm::name, &score::trainer);
    conclude("trainlm nearly always finishes, in under a tenth of the epochs that plain gradient descent spends.",
             second_order.finished >= starts - 3 && 10 * second_order.epochs < plain.epochs);
}

/// Three bits as -1 or 1. The target is 1 if an odd number of them are set.
constexpr auto parity_table() {
    std::array<sample<double, 3, 1>, 8> table;
    for (unsigned bits = 0; bits < table.size(); ++bits) {
        const auto level = [&](unsigned mask) { return (bits & mask) != 0 ? 1 : -1; };
        table[bits] = {{level(4), level(2), level(1)}, {std::popcount(bits) % 2}};
    }
    return table;
}

}  // namespace

int main() {
    const auto sine = samples_of<21>([](double x) { return std::sin(std::numbers::pi * x); }, -1, 1);
    race<fitnet<1, 5>>("SIN: 1-5-1 on one period of a sine", {sine, 0.002});

    // trainbr loses here: it trades error for small weights, and takes eight samples with no trend for noise.
    using deep = network<double, input<3>, dense<10, tansig>, dense<10, tansig>, dense<1, purelin>>;
    const auto parity = parity_table();
    race<deep>("PARITY: 3-10-10-1 on three bits", {parity, 0.001});
}
