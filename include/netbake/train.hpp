#pragma once

#include <memory>
#include <ranges>

#include "network.hpp"
#include "training/loop.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {

/// How many numbers a caller-owned workspace needs for this network and trainer.
template <class Network, class Trainer>
inline constexpr std::size_t workspace_size =
    detail::workspace_layout<kernels::vec<typename Network::scalar>, Trainer>{Network::layers}.size +
    kernels::native_lanes<typename Network::scalar>;

/// The most that `train` puts on the stack; a larger problem needs `in_workspace`.
inline constexpr std::size_t stack_workspace_limit = std::size_t{4} << 20;

/// An option of `train`: samples that decide when to stop and which epoch's weights to keep.
template <class Sample>
struct validate_on {
    std::span<const Sample> samples;

    constexpr explicit validate_on(std::span<const Sample> given) noexcept : samples(given) {}
};
template <std::ranges::contiguous_range Samples>
validate_on(const Samples&) -> validate_on<std::ranges::range_value_t<Samples>>;

/// An option of `train`: calls f(report) or f(report, net) at every state. Returning false ends training.
template <class F>
struct on_epoch {
    F callback;

    constexpr explicit on_epoch(F given) : callback(std::move(given)) {}
};

/// An option of `train`: memory to use in place of the stack, of at least `workspace_size` numbers.
template <class T, std::size_t Size>
struct in_workspace {
    T* data;

    constexpr explicit in_workspace(std::span<T, Size> memory) noexcept : data(memory.data()) {
        static_assert(Size != std::dynamic_extent,
                      "netbake: the workspace's size must be part of its type. Use a std::array or a std::span<T, N>.");
    }
};
template <class T, std::size_t Size>
in_workspace(std::array<T, Size>&) -> in_workspace<T, Size>;
template <class T, std::size_t Size>
in_workspace(T (&)[Size]) -> in_workspace<T, Size>;

/// The trained network, how training ended, and what `resume` needs to go on.
template <class Network, class Trainer>
struct training_result : training_summary {
    Network net{};
    Trainer trainer{};
    stop_rules rules{};
    detail::training_state state{};
    std::array<typename Network::scalar, detail::memory_size<Trainer>(Network::layers)> memory{};
};

namespace detail {

template <class Sample>
struct typed_samples {
    const Sample* first = nullptr;
    size_t count = 0;

    constexpr size_t size() const noexcept { return count; }
    constexpr auto* input(size_t q) const noexcept { return first[q].input.data(); }
    constexpr auto* target(size_t q) const noexcept { return first[q].target.data(); }
};

template <class V, class Network>
inline constexpr auto placed_layers = []<size_t... L>(std::index_sequence<L...>) {
    using T = lane<V>;
    constexpr column_activation<T> activations[] = {&activate_column<V, formula<T, Network::layers[L].function>>...};
    std::array<placed_layer<T>, sizeof...(L)> placed;
    place_layers(Network::layers, [&, l = size_t{0}](activation) mutable { return activations[l++]; }, placed.data());
    return placed;
}(std::make_index_sequence<Network::layers.size()>{});

template <class V, class Network, class Sample>
constexpr auto typed_objective(std::span<const Sample> training, std::span<const Sample> validation,
                               lane<V>* workspace) noexcept {
    return objective<visitor<V>, typed_samples<Sample>, typed_pass<V, Network>>{
        visitor<V>::of(Network::layers, placed_layers<V, Network>.data(), workspace),
        {training.data(), training.size()},
        {validation.data(), validation.size()}};
}

template <size_t NumbersNeeded, size_t NumbersGiven>
constexpr bool workspace_is_enough() noexcept {
    static_assert(NumbersNeeded <= NumbersGiven,
                  "netbake: this workspace is too small. Give it workspace_size<Network, Trainer> numbers.");
    return NumbersNeeded <= NumbersGiven;
}

template <size_t BytesNeeded>
constexpr bool fits_on_the_stack() noexcept {
    static_assert(
        BytesNeeded <= stack_workspace_limit,
        "netbake: training this network needs too much stack. Pass in_workspace(memory) with "
        "workspace_size<Network, Trainer> numbers, or use a trainer with no Gauss-Newton matrix, such as trainscg.");
    return BytesNeeded <= stack_workspace_limit;
}

template <class Network, class Trainer, class F, class T, size_t Size>
constexpr void use_workspace(F f, in_workspace<T, Size> memory) {
    static_assert(std::is_same_v<T, typename Network::scalar>,
                  "netbake: a workspace holds the network's own scalar type.");
    if constexpr (workspace_is_enough<workspace_size<Network, Trainer>, Size>()) {
        if (std::is_constant_evaluated()) return f(T{}, memory.data);
        void* aligned = memory.data;
        size_t room = Size * sizeof(T);
        f(kernels::vec<T>{}, static_cast<T*>(std::align(sizeof(kernels::vec<T>), sizeof(T), aligned, room)));
    }
}

/// Calls f(V{}, workspace) with the widest vector that may be used, and memory from the options or from the stack.
template <class Network, class Trainer, class F, class T = typename Network::scalar>
constexpr void with_workspace(F f) {
    if constexpr (fits_on_the_stack<workspace_size<Network, Trainer> * sizeof(T)>()) {
        T memory[workspace_size<Network, Trainer>];
        use_workspace<Network, Trainer>(f, in_workspace(memory));
    }
}
template <class Network, class Trainer, class F, class Option, class... Rest>
constexpr void with_workspace(F f, const Option& option, const Rest&... rest) {
    if constexpr (requires { option.data; }) {
        use_workspace<Network, Trainer>(f, option);
    } else {
        with_workspace<Network, Trainer>(f, rest...);
    }
}

template <class F, class... Arguments>
constexpr bool wants_more(F& callback, const Arguments&... arguments) {
    if constexpr (std::is_void_v<decltype(callback(arguments...))>) {
        return callback(arguments...), true;
    } else {
        return callback(arguments...);
    }
}

template <class Network, class Option>
constexpr bool notify(Option& option, const epoch_report& report, const typename Network::scalar* weights) {
    if constexpr (!requires { option.callback; }) {
        return true;
    } else if constexpr (requires { option.callback(report); }) {
        return wants_more(option.callback, report);
    } else {
        Network net;
        copy(net.parameters.data(), weights, Network::parameter_count);
        return wants_more(option.callback, report, net);
    }
}

template <class Network, class Samples>
constexpr bool samples_match() noexcept {
    constexpr bool match = std::is_convertible_v<const Samples&, std::span<const typename Network::sample>>;
    static_assert(match,
                  "netbake: these samples do not fit the network. Pass an array, vector or span of Network::sample.");
    return match;
}

template <class Network, class Option>
constexpr void take_validation(std::span<const typename Network::sample>& samples, const Option& option) noexcept {
    if constexpr (requires { option.samples; }) {
        if constexpr (samples_match<Network, decltype(option.samples)>()) samples = option.samples;
    }
}

/// The error on no samples. Zero would pass for a perfect fit.
inline constexpr double undefined_error = std::numeric_limits<double>::quiet_NaN();

template <class Network, class Trainer>
constexpr bool trainer_suits() noexcept {
    constexpr bool suits =
        !method<Trainer>::squared_errors_only || Network::layers.back().function != activation::softmax;
    static_assert(suits,
                  "netbake: this trainer is defined only for squared errors, and a softmax output needs cross-entropy. "
                  "Use trainscg, trainlm or adam.");
    return suits;
}

template <class Network, class Trainer, class... Options>
constexpr void run_training(training_result<Network, Trainer>& fit, std::span<const typename Network::sample> samples,
                            Options&... options) {
    static_assert((... && (requires { options.samples; } || requires { options.callback; } || requires { options.data; })),
                  "netbake: the options of train are validate_on(samples), on_epoch(callback) and in_workspace(memory).");
    if (samples.empty()) {
        fit.error = undefined_error, fit.stopped_by = stop_reason::diverged;
        return;
    }
    std::span<const typename Network::sample> validation;
    (take_validation<Network>(validation, options), ...);
    auto observer = [&] {
        if constexpr ((... || requires { options.callback; })) {
            return [&](const epoch_report& report, const auto* weights) {
                return (... && notify<Network>(options, report, weights));
            };
        } else {
            return unobserved{};
        }
    }();
    with_workspace<Network, Trainer>(
        [&]<class V>(V, lane<V>* workspace) {
            auto problem = typed_objective<V, Network>(samples, validation, workspace);
            constexpr size_t scratch = workspace_layout<V, Trainer>{Network::layers}.trainer;
            training_loop loop(fit.trainer, problem, fit.state, fit.memory.data(), workspace + scratch, observer);
            static_cast<training_summary&>(fit) = loop.finish(fit.rules, fit.net.parameters.data());
        },
        options...);
}

}  // namespace detail

/// Trains a copy of the network. The options are validate_on, on_epoch and in_workspace, in any order.
template <class T, class... Shape, class Samples, class Trainer = trainlm, class... Options>
[[nodiscard]] constexpr auto train(const network<T, Shape...>& net, const Samples& samples, const Trainer& trainer = {},
                                   const stop_rules& rules = {}, Options... options) {
    using Network = network<T, Shape...>;
    static_assert(
        requires { Trainer::defaults; },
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
    const auto either = [](auto given, auto earlier) { return given ? given : earlier; };
    fit.rules = {either(rules.epochs, fit.rules.epochs), either(rules.goal, fit.rules.goal),
                 either(rules.min_grad, fit.rules.min_grad), either(rules.max_fail, fit.rules.max_fail)};
    if constexpr (detail::samples_match<Network, Samples>()) detail::run_training(fit, samples, options...);
    return fit;
}

/// A network's error on some samples, and its gradient with respect to the parameters.
template <class Network>
struct assessment {
    double error = 0;
    std::array<typename Network::scalar, Network::parameter_count> gradient{};
};

template <class T, class... Shape, class Samples, class... Options>
[[nodiscard]] constexpr auto assess(const network<T, Shape...>& net, const Samples& samples,
                                    performance measure = performance::mse, const Options&... options) {
    using Network = network<T, Shape...>;
    assessment<Network> result;
    if constexpr (detail::samples_match<Network, Samples>()) {
        const std::span<const typename Network::sample> given = samples;
        if (given.empty()) return assessment<Network>{.error = detail::undefined_error};
        detail::with_workspace<Network, online>(
            [&]<class V>(V, T* workspace) {
                auto problem = detail::typed_objective<V, Network>(given, {}, workspace);
                result.error = problem.gradient(net.parameters.data(), measure, result.gradient.data());
            },
            options...);
    }
    return result;
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake
