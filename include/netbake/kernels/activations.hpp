#pragma once

#include "bits.hpp"
#include "compare.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Below this, e^x is returned as exactly 0 and never as a slow subnormal number.
template <class T>
inline constexpr T lowest_exponent = sizeof(T) == 4 ? -88 : -709;

/// e^x = scale * (even + odd) / (even - odd), where scale is a power of two. The division is left to the caller,
/// which can merge it with its own.
template <class V>
struct exponential {
    V scale, even, odd;
};

template <class V>
NETBAKE_INLINE constexpr V low_bits_as_exponent(V x) noexcept {
    return bit_cast<V>(bit_cast<bits_of<V>>(x) << (sizeof(lane<V>) == 4 ? 23 : 52));
}

/// Takes x from lowest_exponent to nearly its opposite. Adding `magic` leaves the rounded x / ln 2 in the low bits.
template <class V, class T = lane<V>, bool Single = sizeof(T) == 4>
NETBAKE_INLINE constexpr exponential<V> exponential_of(V x) noexcept {
#if defined(__clang__)
    // Under -ffast-math, Clang would multiply before it subtracts `magic`.
#pragma clang fp reassociate(off)
#endif
    constexpr T magic = Single ? T(0x1.8p23 + 127) : T(0x1.8p52 + 1023);
    const V shifted = x * T(1.4426950408889634) + magic, n = optimisation_barrier(shifted) - magic,
            r = x - n * T(Single ? 0.693145751953125 : 0.6931471803691238) -
                n * T(Single ? 1.4286068203094173e-6 : 1.9082149292705877e-10),
            z = r * r;
    return {
        low_bits_as_exponent(shifted),
        Single ? z * T(0.09998005439) + T(1) : (z * T(0.000991770140613409232) + T(0.111108177243203542)) * z + T(1),
        r * (Single ? z * T(0.008323391249) + T(0.5)
                    : (z * T(0.0000330443517815412585) + T(0.0138874219549358243)) * z + T(0.5))};
}

/// Horner's rule, with the coefficient of the highest power first.
template <class V, class... Coefficients>
NETBAKE_INLINE constexpr V polynomial(V x, double highest, Coefficients... lower) noexcept {
    V sum = splat<V>(highest);
    return ((sum = sum * x + static_cast<lane<V>>(lower)), ...);
}

template <class V>
NETBAKE_INLINE constexpr V magnitude(V x) noexcept {
    return bit_cast<V>(bit_cast<bits_of<V>>(x) & (~lane<bits_of<V>>{} >> 1));
}

// Each activation gives its value at a net input s, and its slope from s and that value a.

struct purelin {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return s;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V /*a*/) noexcept {
        return splat<V>(1);
    }
};

/// tanh(s * Gain / 2), arranged so that nothing cancels near zero.
template <int Gain>
struct scaled_tanh {
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const auto e = exponential_of(clamped(s, T(-40) / Gain, T(40) / Gain) * T(Gain));
        return ((e.scale - T(1)) * e.even + (e.scale + T(1)) * e.odd) /
               ((e.scale + T(1)) * e.even + (e.scale - T(1)) * e.odd);
    }
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return (T(1) - a * a) * (T(Gain) / 2);
    }
};

using tansig = scaled_tanh<2>;

using bipolar = scaled_tanh<1>;

/// tanh as a ratio of polynomials, which is accurate enough for float alone.
struct float_tansig {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const V x = clamped(s, -11, 11), z = x * x;
        const V above =
            (((z * 1.451930694e-8F + 2.142582643e-5F) * z + 0.003544505397F) * z + 0.1342204621F) * (z * x) + x;
        const V below = (((z * 8.245587992e-7F + 0.0003366084335F) * z + 0.02606253118F) * z + 0.4675537313F) * z + 1.F;
        return clamped(above / below, -1, 1);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return 1.F - a * a;
    }
};

struct logsig {
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const auto e = exponential_of(clamped(s, lowest_exponent<T>, 40));
        return e.scale * (e.even + e.odd) / (e.scale * (e.even + e.odd) + (e.even - e.odd));
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V /*s*/, V a) noexcept {
        return a * (lane<V>(1) - a);
    }
};

struct relu {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return lane_max(V{}, s);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return choose(s > V{}, splat<V>(1), V{});
    }
};

/// Whether an activation is short enough to repeat for every vector of a tall tile.
template <class Activation>
inline constexpr bool is_short = std::is_same_v<Activation, purelin> || std::is_same_v<Activation, relu>;

struct leaky_relu {
    double alpha = 0.01;

    template <class V>
    NETBAKE_INLINE constexpr V value(V s) const noexcept {
        return choose(s < V{}, s * splat<V>(alpha), s);
    }
    template <class V>
    NETBAKE_INLINE constexpr V slope(V s, V /*a*/) const noexcept {
        return choose(s > V{}, splat<V>(1), splat<V>(alpha));
    }
};

struct elu {
    double alpha = 1;

    template <class V, class T = lane<V>>
    NETBAKE_INLINE constexpr V value(V s) const noexcept {
        const auto e = exponential_of(clamped(s, -40, 0));
        const V minus_one = ((e.scale - T(1)) * e.even + (e.scale + T(1)) * e.odd) / (e.even - e.odd);
        return choose(s > V{}, s, minus_one * splat<V>(alpha));
    }
    template <class V>
    NETBAKE_INLINE constexpr V slope(V s, V a) const noexcept {
        return choose(s > V{}, splat<V>(1), a + splat<V>(alpha));
    }
};

struct silu {
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
#if defined(__clang__)
        // Under -ffast-math, Clang would multiply before it divides, and overflow.
#pragma clang fp reassociate(off)
#endif
        return at_least(double{lowest_exponent<T>}, s) * logsig::value(s);
    }
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        const V gate = logsig::value(s);
        return gate * (T(1) + clamped(s, lowest_exponent<T>, 40) * (T(1) - gate));
    }
};

/// Takes u from 0 to 1/3.
template <class V>
NETBAKE_INLINE constexpr V twice_atanh(V u) noexcept {
    if constexpr (sizeof(lane<V>) == 4) {
        return u * polynomial(u * u, 0.2801197704, 0.2800180628, 0.4002152729, 0.6666641628, 2.0);
    } else {
        return u * polynomial(u * u, 0.170077215209025688, 0.0834608758342012131, 0.121046849658342723,
                              0.133011548630064286, 0.153865457904904315, 0.181817446038008313, 0.222222239500390164,
                              0.285714285481763739, 0.400000000001546803, 0.666666666666663104, 2.0);
    }
}

/// max(s, 0) + ln(1 + t) with t = e^-|s|, from ln(1 + t) = 2 atanh(t / (2 + t)).
struct softplus {
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const auto e = exponential_of(at_least(double{lowest_exponent<T>}, -magnitude(s)));
        const V above = e.scale * (e.even + e.odd);
        return twice_atanh(above / (T(2) * (e.even - e.odd) + above)) + at_least(0, s);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return logsig::value(s);
    }
};

/// s times the normal distribution's integral up to s. The tail beyond x is e^(-x^2 / 2) times a rational function.
struct gelu {
    template <class V>
    NETBAKE_INLINE static constexpr V distance(V s) noexcept {
        return lane_min(splat<V>(sizeof(lane<V>) == 4 ? 13.26 : 37.65), magnitude(s));
    }
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V tail(V x) noexcept {
        const auto e = exponential_of(x * x * T(-0.5));
        const V above = sizeof(T) == 4
                            ? polynomial(x, 0.003968739259, 0.03964730516, 0.1803211686, 0.434376644, 0.5)
                            : polynomial(x, 1.36816032866819132e-6, 3.686115058616869e-5, 0.000486096697743640888,
                                         0.00405946999597387547, 0.0234820440340995058, 0.0972402032666001816,
                                         0.288310325328051606, 0.592615859151792419, 0.773887259797558426, 0.5);
        const V below =
            sizeof(T) == 4
                ? polynomial(x, 0.00994800093, 0.09938883888, 0.4617739525, 1.190423836, 1.666638085, 1.0)
                : polynomial(x, 3.42946936407999177e-6, 9.23972022923145886e-5, 0.00122189319635372443,
                             0.0102679794620263258, 0.0600723607673042388, 0.253735818363591405, 0.779145192623901139,
                             1.70978138914330131, 2.55679688346042647, 2.34565908039797601, 1.0);
        return (e.even + e.odd) * above / ((e.even - e.odd) * below) * e.scale;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return at_least(0, s) - distance(s) * tail(distance(s));
    }
    template <class V, class T = lane<V>>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        const V x = distance(s);
        const auto e = exponential_of(x * x * T(-0.5));
        const V on_the_left = tail(x) - x * T(0.3989422804014327) * e.scale * (e.even + e.odd) / (e.even - e.odd);
        return choose(s > V{}, T(1) - on_the_left, on_the_left);
    }
};

/// e^x, for an x that cannot overflow.
template <class V>
NETBAKE_INLINE constexpr V decay(V x) noexcept {
    const auto e = exponential_of(at_least(double{lowest_exponent<lane<V>>}, x));
    return e.scale * (e.even + e.odd) / (e.even - e.odd);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
