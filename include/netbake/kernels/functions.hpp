#pragma once

#include "activations.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// x = fraction * 2^exponent, with the fraction from 1 to 2.
template <class V>
struct binary_parts {
    V fraction, exponent;
};

/// Takes a positive number that is not subnormal.
template <class V, class T = lane<V>, class Bits = bits_of<V>, bool Single = sizeof(T) == 4>
NETBAKE_INLINE constexpr binary_parts<V> split_binary(V x) noexcept {
    constexpr T magic = Single ? T(0x1p23) : T(0x1p52), bias = Single ? 127 : 1023;
    constexpr auto one = bit_cast<lane<Bits>>(T(1)), fraction_bits = static_cast<lane<Bits>>(magic - 1);
    const Bits bits = bit_cast<Bits>(x);
    return {bit_cast<V>((bits & fraction_bits) | one),
            bit_cast<V>(bits >> (Single ? 23 : 52) | bit_cast<lane<Bits>>(magic)) - (magic + bias)};
}

/// ln m = 2 atanh((m - 1) / (m + 1)). The last term keeps a NaN.
template <class V, class T = lane<V>>
NETBAKE_INLINE constexpr V logarithm(V x) noexcept {
    const auto parts = split_binary(x);
    return parts.exponent * T(0.6931471805599453) + twice_atanh((parts.fraction - T(1)) / (parts.fraction + T(1))) +
           lane_min(V{}, x);
}

/// Within 4% of 1 / sqrt(x).
template <class V, class Bits = bits_of<V>>
NETBAKE_INLINE constexpr V guess_reciprocal_root(V x) noexcept {
    constexpr auto offset = static_cast<lane<Bits>>(sizeof(lane<V>) == 4 ? 0x5F375A86 : 0x5FE6EB50C7B537A9);
    return bit_cast<V>(offset - (bit_cast<Bits>(x) >> 1));
}

/// Each of Newton's steps doubles the digits.
template <class V, class T = lane<V>>
NETBAKE_INLINE constexpr V reciprocal_root(V x) noexcept {
    V root = guess_reciprocal_root(x);
    NETBAKE_UNROLL
    for (int step = 0; step < (sizeof(T) == 4 ? 3 : 4); ++step) root = root + root * T(0.5) * (T(1) - x * root * root);
    return root;
}

template <class V>
NETBAKE_INLINE constexpr V not_a_number(V /*like*/) noexcept {
    return bit_cast<V>(~bits_of<V>{});
}

// Like an activation, each function gives its value at s, and its slope from s and that value a.

struct clip {
    double low, high;

    template <class V>
    NETBAKE_INLINE constexpr V value(V s) const noexcept {
        return lane_min(splat<V>(high), at_least(low, s));
    }
    template <class V>
    NETBAKE_INLINE constexpr V slope(V s, V /*a*/) const noexcept {
        return choose(s > splat<V>(low), choose(s < splat<V>(high), splat<V>(1), V{}), V{});
    }
};

/// GELU's approximation by tanh.
struct gelu_tanh {
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V gate(V x) noexcept {
        return logsig::value(x * (x * x * T(0.07135481627260025) + T(1.5957691216057308)));
    }
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return at_least(-22, s) * gate(clamped(s, -22, 22));
    }
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        const V x = clamped(s, -22, 22), open = gate(x);
        return open * (T(1) + x * (T(1) - open) * (x * x * T(0.21406444881780073) + T(1.5957691216057308)));
    }
};

struct natural_exp {
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const V root = decay(lane_min(splat<V>(sizeof(T) == 4 ? 50 : 400), s * T(0.5)));
        return root * root;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return a;
    }
};

struct natural_log {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return choose(s > V{}, logarithm(s), choose(s == V{}, splat<V>(-__builtin_inf()), not_a_number(s)));
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return lane<V>(1) / s;
    }
};

struct positive_root {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return choose(s < V{}, not_a_number(s), s * reciprocal_root(magnitude(s)));
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return lane<V>(0.5) / a;
    }
};

struct one_over {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return lane<V>(1) / s;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return -a * a;
    }
};

struct error_function {
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const V size = T(1) - T(2) * gelu::tail(gelu::distance(s * T(1.4142135623730951)));
        return choose(s < V{}, -size, size);
    }
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return decay(-s * s) * T(1.1283791670955126);
    }
};

struct absolute_value {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return magnitude(s);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return choose(s > V{}, splat<V>(1), choose(s < V{}, splat<V>(-1), V{}));
    }
};

/// A function or an activation as a step of its own.
template <class Function>
struct applying {
    static constexpr bool keeps_slopes = false;
    Function function{};

    template <class V, class Read>
    NETBAKE_INLINE constexpr V value(V x, Read /*read*/) const noexcept {
        return function.value(x);
    }
    template <class V, class Read>
    NETBAKE_INLINE constexpr V slope(V x, Read /*read*/) const noexcept {
        return function.slope(x, function.value(x));
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
