#pragma once

/// The netbake trainer that answers a request. The tool and the library both use it, so they do the same work.

#include <cstddef>

#include <netbake/trainers.hpp>

#include "entry.hpp"

namespace netbake::benchmarks {

/// Calls `train(trainer, rules)`, which must return the number of epochs that it ran. Returns the number of passes.
template <class Train>
std::size_t with_trainer(const training_request& request, Train train) {
    const stop_rules rules{.epochs = request.epochs, .goal = request.goal, .min_grad = 0};
    if (request.kind == method::rprop) return train(trainrp{}, rules);
    if (request.kind == method::online) return train(online{.lr = online_rate}, rules);

    // trainlm takes a Jacobian at the start, and another after each epoch.
    return train(trainlm{}, rules) + 1;
}

}  // namespace netbake::benchmarks
