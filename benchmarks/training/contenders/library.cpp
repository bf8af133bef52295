// netbake's own library: `train` on a typed network, compiled for this one shape.

#include <algorithm>
#include <cstddef>
#include <vector>

#include <netbake/train.hpp>

#include "../../support/timing.hpp"
#include "../../support/typed.hpp"
#include "../trainer_for.hpp"

void netbake::benchmarks::run_request(const training_request* request, training_reply* reply) {
    std::vector<typed::sample> samples(request->rows);
    for (std::size_t r = 0; r < samples.size(); ++r) {
        std::copy_n(request->inputs + r * inputs, inputs, samples[r].input.begin());
        std::copy_n(request->targets + r * outputs, outputs, samples[r].target.begin());
    }
    typed net;
    std::copy_n(request->start, typed::parameter_count, net.parameters.begin());

    reply->passes = with_trainer(*request, [&]<class Trainer>(Trainer trainer, stop_rules rules) {
        // The workspace of a large network would not fit on the stack.
        static scalar memory[workspace_size<typed, Trainer>];
        std::size_t epochs = 0;
        reply->seconds = seconds_for([&] {
            const auto fit = train(net, samples, trainer, rules, in_workspace(memory));
            net = fit.net;
            epochs = fit.epochs;
        });
        return epochs;
    });
    std::ranges::copy(net.parameters, request->trained);
}
