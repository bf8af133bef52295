// A network is judged on samples that it has not seen. Given enough weights, it learns the noise in those that it has.

#include <cmath>
#include <random>

#include "lesson.hpp"

using namespace netbake;

namespace {

double truth(double x) { return std::sin(3 * x); }

constexpr double noise_width = 0.6;  // of uniform noise, whose RMS is its width over the root of 12

struct errors {
    double seen;
    double unseen;
};

}  // namespace

int main() {
    std::mt19937 random(1);  // the standard fixes its numbers, so every machine sees the same noise
    const auto measured = [&](double x) {
        const double from_0_to_1 = static_cast<double>(random()) / 0x1p32;
        return truth(x) + noise_width * (from_0_to_1 - 0.5);
    };
    const auto training = samples_of<25>(measured, -1, 1);
    const auto validation = samples_of<12>(measured, -0.95, 0.95);
    const auto unseen = samples_of<200>(measured, -1, 1);

    const auto judge = [&](const char* name, const auto& fit) {
        const errors rms{std::sqrt(assess(fit.net, training).error), std::sqrt(assess(fit.net, unseen).error)};
        std::printf("%-28s %6.3f  %6.3f\n", name, rms.seen, rms.unseen);
        return rms;
    };
    const stop_rules rules{.epochs = 100};
    const auto large = fitnet<1, 12>::random(1);  // 37 weights for 25 samples

    std::printf("The noise alone has an RMS of %.3f.\n\n%-28s   seen  unseen\n", noise_width / std::sqrt(12),
                "RMS error");
    const errors too_few = judge("1 hidden neuron", train(fitnet<1, 1>::random(1), training, trainlm{}, rules));
    const errors enough = judge("3 hidden neurons", train(fitnet<1, 3>::random(1), training, trainlm{}, rules));
    const errors too_many = judge("12 hidden neurons", train(large, training, trainlm{}, rules));
    conclude("More neurons fit the seen samples better, but the middle network generalises best.",
             too_many.seen < enough.seen && enough.seen < too_few.seen && enough.unseen < too_few.unseen &&
                 enough.unseen < too_many.unseen);

    // Two cures: keep the epoch that does best on samples held aside, or make large weights cost something.
    const errors stopped =
        judge("12, stopped early", train(large, training, trainlm{}, rules, validate_on(validation)));
    const errors regularised = judge("12, regularised by trainbr", train(large, training, trainbr{}, rules));
    conclude("Both cures give up some of the fit, and win on unseen samples.",
             stopped.seen > too_many.seen && stopped.unseen < too_many.unseen && regularised.seen > too_many.seen &&
                 regularised.unseen < too_many.unseen);
}
