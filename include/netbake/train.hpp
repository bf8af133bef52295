#pragma once

/// `train`, `resume` and `assess` for typed networks. None uses the heap, and each can run at compile time.
///
///     const auto fit = train(net, samples, trainlm{.mu = 0.01}, {.epochs = 50}, validate_on(held_out));
///
/// Samples are an array, vector or span of `Network::sample`. For a `scaled_network` they are in the caller's own
/// units, while errors, goals and gradients are those of the scaled targets, as in the tool.

#include <array>
#include <span>

#include "network.hpp"
#include "train_options.hpp"
#include "trainers.hpp"
#include "training/loop.hpp"
#include "training/typed_objective.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {

/// The trained network, how training ended, and what `resume` needs to go on.
template <class Network, class Trainer>
struct training_result : training_summary {
    Network net{};
    Trainer trainer{};
    stop_rules rules{};
    detail::training_state state{};
    /// Starts with the last epoch's weights, which need not be those of `net`.
    std::array<typename Network::scalar, detail::memory_size<Trainer>(Network::layers)> memory{};
};

/// A network's error on some samples, and its gradient with respect to the parameters.
template <class Network>
struct assessment {
    double error = 0;
    std::array<typename Network::scalar, Network::parameter_count> gradient{};
};

namespace detail {

/// One of the types in trainers.hpp.
template <class Trainer>
concept is_trainer = requires { Trainer::defaults; };

template <class Network, class Trainer>
constexpr bool trainer_suits() noexcept {
    constexpr bool suits = !(method<Trainer>::squared_errors_only && ends_in_softmax<Network>);
    static_assert(suits,
                  "netbake: this trainer is defined only for squared errors, and a softmax output needs cross-entropy. "
                  "Use trainscg, trainlm or adam.");
    return suits;
}

/// Ends a call that cannot train at all. The weights and the state to resume from stay as they were.
constexpr void refuse(training_summary& summary, stop_reason reason) noexcept {
    summary.error = undefined_error;
    if (summary.validation_error) summary.validation_error = undefined_error;
    summary.stopped_by = reason;
}

/// Trains from the state that `fit` holds, under its rules, and leaves the result there.
template <class Network, class Trainer, class... Options>
constexpr void run_training(training_result<Network, Trainer>& fit, std::span<const typename Network::sample> samples,
                            Options&... options) {
    static_assert(
        (... && (validation_option<Options> || callback_option<Options> || workspace_option<Options>)),
        "netbake: the options of train are validate_on(samples), on_epoch(callback) and in_workspace(memory).");
    if (samples.empty()) return refuse(fit, stop_reason::diverged);
    const auto training = samples_for(fit.net, samples);
    const auto validation = samples_for(fit.net, validation_samples<Network>(options...));
    if (!check_targets<Network>(training) || !check_targets<Network>(validation)) {
        return refuse(fit, stop_reason::bad_targets);
    }

    auto observer = observer_for(fit.net, options...);
    const auto run_loop = [&]<class V>(V, lane<V>* workspace) {
        auto problem = typed_objective<V, Network>(training, validation, workspace);
        constexpr workspace_layout<V, Trainer> layout{Network::layers};
        training_loop loop(fit.trainer, problem, fit.state, fit.memory.data(), workspace + layout.trainer, observer);
        training_summary& summary = fit;
        summary = loop.finish(fit.rules, fit.net.parameters.data());
    };
    with_workspace<Network, Trainer>(run_loop, options...);
}

}  // namespace detail

/// Trains a copy of the network. The options are validate_on, on_epoch and in_workspace, in any order.
template <typed_network Network, class Samples, class Trainer = trainlm, class... Options>
[[nodiscard]] constexpr auto train(const Network& net, const Samples& samples, const Trainer& trainer = {},
                                   const stop_rules& rules = {}, Options... options) {
    static_assert(
        detail::is_trainer<Trainer>,
        "netbake: the third argument of train is a trainer, such as trainlm{}. The stopping rules follow it.");
    training_result<Network, Trainer> fit{{}, net, trainer, rules};
    if constexpr (detail::samples_match<Network, Samples>() && detail::trainer_suits<Network, Trainer>()) {
        detail::copy(fit.memory.data(), net.parameters.data(), Network::parameter_count);
        detail::run_training(fit, samples, options...);
    }
    return fit;
}

/// Goes on exactly where training stopped, for `rules.epochs` more epochs. Rules left unset stay as they were.
/// Each constant has its own evaluation budget, so a chain of them can train for any length at compile time.
template <class Network, class Trainer, class Samples, class... Options>
[[nodiscard]] constexpr auto resume(training_result<Network, Trainer> fit, const Samples& samples,
                                    const stop_rules& rules = {}, Options... options) {
    if (rules.epochs) fit.rules.epochs = rules.epochs;
    if (rules.goal) fit.rules.goal = rules.goal;
    if (rules.min_grad) fit.rules.min_grad = rules.min_grad;
    if (rules.max_fail) fit.rules.max_fail = rules.max_fail;
    if constexpr (detail::samples_match<Network, Samples>()) detail::run_training(fit, samples, options...);
    return fit;
}

/// The error that training minimises, and its gradient. The one option is in_workspace.
/// The error is NaN without samples, and where a softmax network's targets are not probabilities.
template <typed_network Network, class Samples, class... Options>
[[nodiscard]] constexpr assessment<Network> assess(const Network& net, const Samples& samples,
                                                   performance measure = performance::mse, const Options&... options) {
    assessment<Network> result{.error = detail::undefined_error};
    if constexpr (detail::samples_match<Network, Samples>()) {
        const auto given = detail::samples_for(net, samples);
        if (given.size() == 0 || !detail::check_targets<Network>(given)) return result;

        const auto find_gradient = [&]<class V>(V, typename Network::scalar* workspace) {
            auto problem = detail::typed_objective<V, Network>(given, {}, workspace);
            if (measure == performance::huber) problem.use_huber_loss(default_huber_threshold);
            result.error = problem.error_and_gradient(net.parameters.data(), measure, result.gradient.data());
        };
        // Any trainer's workspace would do, and that of `online` has no matrix.
        detail::with_workspace<Network, online>(find_gradient, options...);
    }
    return result;
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake
