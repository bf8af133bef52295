#pragma once

/// The options that may follow the stopping rules in a call of `train` or `resume`, and the code that applies each.

#include <array>
#include <cstddef>
#include <memory>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>

#include "training/loop.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {

/// Samples that decide when to stop, and which epoch's weights to keep.
template <class Sample>
struct validate_on {
    std::span<const Sample> samples;

    constexpr explicit validate_on(std::span<const Sample> given) noexcept : samples(given) {}
};
template <std::ranges::contiguous_range Samples>
validate_on(const Samples&) -> validate_on<std::ranges::range_value_t<Samples>>;

/// Calls f(report) or f(report, net) at the start and after each epoch. Returning false ends training.
template <class F>
struct on_epoch {
    F callback;

    constexpr explicit on_epoch(F given) : callback(std::move(given)) {}
};

/// Memory to use in place of the stack, of at least `workspace_size` numbers.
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

/// How many numbers a caller-owned workspace needs for this network and trainer. One vector of them is for alignment.
template <class Network, class Trainer>
inline constexpr std::size_t workspace_size =
    detail::workspace_layout<kernels::vec<typename Network::scalar>, Trainer>{Network::layers}.size +
    kernels::native_lanes<typename Network::scalar>;

/// The most bytes of workspace that `train` puts on the stack: half of the 8 MiB that Linux gives a thread by default.
inline constexpr std::size_t stack_workspace_limit = std::size_t{4} << 20;

namespace detail {

template <class Option>
concept validation_option = requires(Option option) { option.samples; };

template <class Option>
concept callback_option = requires(Option option) { option.callback; };

template <class Option>
concept workspace_option = requires(Option option) { option.data; };

template <class Network, class Samples>
constexpr bool samples_match() noexcept {
    constexpr bool match = std::is_convertible_v<const Samples&, std::span<const typename Network::sample>>;
    static_assert(match,
                  "netbake: these samples do not fit the network. Pass an array, vector or span of Network::sample.");
    return match;
}

/// The samples of the last `validate_on` among the options, or none.
template <class Network, class... Options>
constexpr std::span<const typename Network::sample> validation_samples(const Options&... options) noexcept {
    std::span<const typename Network::sample> samples;
    [[maybe_unused]] const auto take = [&]<class Option>(const Option& option) {
        if constexpr (validation_option<Option>) {
            if constexpr (samples_match<Network, decltype(option.samples)>()) samples = option.samples;
        }
    };
    (take(options), ...);
    return samples;
}

/// Calls a callback, and says whether training may go on. One that returns nothing never stops it.
template <class F, class... Arguments>
constexpr bool call_back(F& callback, const Arguments&... arguments) {
    if constexpr (std::is_void_v<decltype(callback(arguments...))>) {
        callback(arguments...);
        return true;
    } else {
        return callback(arguments...);
    }
}

/// Tells an option about an epoch, if it is an `on_epoch`. `start` supplies all of the network but its weights.
template <class Option, class Network>
constexpr bool notify(Option& option, const epoch_report& report, const Network& start,
                      const typename Network::scalar* weights) {
    if constexpr (!callback_option<Option>) {
        return true;
    } else if constexpr (requires { option.callback(report); }) {
        return call_back(option.callback, report);
    } else {
        Network current = start;
        copy(current.parameters.data(), weights, Network::parameter_count);
        return call_back(option.callback, report, current);
    }
}

/// The training loop's observer for these options. It refers to them and to the network.
template <class Network, class... Options>
constexpr auto observer_for(const Network& start, Options&... options) noexcept {
    if constexpr ((... || callback_option<Options>)) {
        return [&](const epoch_report& report, const typename Network::scalar* weights) {
            return (... && notify(options, report, start, weights));
        };
    } else {
        return unobserved{};
    }
}

// The sizes in these two checks are template arguments, so that the compiler prints them beside the message.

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

/// Calls work(V{}, workspace). V is the widest vector, or in a constant evaluation a plain number, and the workspace
/// is aligned for it.
template <class Network, class Trainer, class Work, class T, size_t Size>
constexpr void use_workspace(Work work, in_workspace<T, Size> memory) {
    static_assert(std::is_same_v<T, typename Network::scalar>,
                  "netbake: a workspace holds the network's own scalar type.");
    if constexpr (workspace_is_enough<workspace_size<Network, Trainer>, Size>()) {
        if (std::is_constant_evaluated()) return work(T{}, memory.data);
        void* start = memory.data;
        size_t bytes = Size * sizeof(T);
        void* const aligned = std::align(sizeof(kernels::vec<T>), sizeof(T), start, bytes);
        work(kernels::vec<T>{}, static_cast<T*>(aligned));
    }
}

/// `use_workspace` on the stack, where no option is left that could give memory.
template <class Network, class Trainer, class Work, class T = typename Network::scalar>
constexpr void with_workspace(Work work) {
    if constexpr (fits_on_the_stack<workspace_size<Network, Trainer> * sizeof(T)>()) {
        T memory[workspace_size<Network, Trainer>];
        use_workspace<Network, Trainer>(work, in_workspace(memory));
    }
}

/// `use_workspace` on the first `in_workspace` among the options.
template <class Network, class Trainer, class Work, class Option, class... Rest>
constexpr void with_workspace(Work work, const Option& option, const Rest&... rest) {
    if constexpr (workspace_option<Option>) {
        use_workspace<Network, Trainer>(work, option);
    } else {
        with_workspace<Network, Trainer>(work, rest...);
    }
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
