// The compiler trains this network: the program holds only the finished weights.
//
// A compiler spends only so many steps on one constant. Each further constant gets a fresh allowance, and `resume`
// goes on exactly where the last one stopped, so a chain of them trains for as long as you like.

#include <cmath>

#include "lesson.hpp"

using namespace netbake;

namespace {

using gate = network<double, input<2>, dense<4, tansig>, dense<1, logsig>>;
constexpr std::array<gate::sample, 4> exclusive_or{{{{0, 0}, {0}}, {{0, 1}, {1}}, {{1, 0}, {1}}, {{1, 1}, {0}}}};

// Short stages keep this file quick to compile. One constant has room for well over a thousand such epochs.
constexpr online trainer{.lr = 1};
constexpr auto first = train(gate::random(1), exclusive_or, trainer, {.epochs = 100});
constexpr auto second = resume(first, exclusive_or);
constexpr auto third = resume(second, exclusive_or);

// If training had failed, the program would not compile.
static_assert(third.epochs == 300 && third.error < second.error && second.error < first.error);

constexpr auto baked = bake(third.net);
static_assert(baked({0, 0})[0] < 0.1 && baked({0, 1})[0] > 0.9 && baked({1, 0})[0] > 0.9 && baked({1, 1})[0] < 0.1);

}  // namespace

int main() {
    for (const auto& stage : {first, second, third}) {
        std::printf("compile time, %zu epochs: error %.6f\n", stage.epochs, stage.error);
    }
    const auto in_one_go = train(gate::random(1), exclusive_or, trainer, {.epochs = third.epochs});
    std::printf("run time,     %zu epochs: error %.6f\n", in_one_go.epochs, in_one_go.error);
    conclude("Three constants end where one long run does.", std::abs(in_one_go.error - third.error) < 1e-9);
}
