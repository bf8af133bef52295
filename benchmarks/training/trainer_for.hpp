#pragma once

#include <netbake/trainers.hpp>

#include "entry.hpp"

namespace netbake::benchmarks {

/// Calls train(trainer, rules) as the request asks, and returns the number of passes.
template <class F>
std::size_t with_trainer(const training_request& request, F train) {
    const stop_rules rules{.epochs = request.epochs, .goal = request.goal, .min_grad = 0};
    if (request.kind == work::trainlm) return train(trainlm{}, rules) + 1;
    return request.kind == work::gradient ? train(trainrp{}, rules) : train(online{.lr = online_rate}, rules);
}

}  // namespace netbake::benchmarks
