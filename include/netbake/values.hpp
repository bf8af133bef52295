#pragma once

/// Lists of numbers whose length the compiler checks, and the sample that is made of two of them.

#include <array>
#include <cstddef>
#include <type_traits>

namespace netbake {

/// Fails to compile if the lengths differ. They are template arguments so that the compiler prints them.
template <std::size_t ValuesNeeded, std::size_t ValuesGiven>
constexpr bool length_matches() noexcept {
    static_assert(ValuesNeeded == ValuesGiven,
                  "netbake: this list has the wrong number of values for the network. "
                  "Give exactly one for each input, target or parameter.");
    return ValuesNeeded == ValuesGiven;
}

/// A std::array that takes exactly N values. A plain one would fill a short brace list with zeros.
template <class T, std::size_t N>
struct values : std::array<T, N> {
    template <class... Numbers>
        requires std::is_arithmetic_v<std::common_type_t<T, Numbers...>>
    constexpr values(Numbers... numbers) noexcept : std::array<T, N>{} {
        if constexpr (length_matches<N, sizeof...(Numbers)>()) {
            static_cast<std::array<T, N>&>(*this) = {static_cast<T>(numbers)...};
        }
    }

    template <std::size_t Given>
    constexpr values(const std::array<T, Given>& given) noexcept : std::array<T, N>{} {
        if constexpr (length_matches<N, Given>()) static_cast<std::array<T, N>&>(*this) = given;
    }

    template <std::size_t Given>
    constexpr values(const T (&given)[Given]) noexcept : values(std::to_array(given)) {}
};

/// Inputs, and the outputs wanted for them.
template <class T, std::size_t Inputs, std::size_t Outputs>
struct sample {
    std::array<T, Inputs> input{};
    std::array<T, Outputs> target{};

    constexpr sample() = default;
    constexpr sample(const values<T, Inputs>& given_input, const values<T, Outputs>& given_target) noexcept
        : input(given_input), target(given_target) {}
};

}  // namespace netbake
