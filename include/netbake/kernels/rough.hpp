#pragma once

#include "activations.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// x (a + b z) / (c + d z + z^2), the form of every rough activation. They are within 0.003 of the exact ones.
template <class V>
NETBAKE_INLINE constexpr V rough_ratio(V x, V z, float a, float b, float c, float d) noexcept {
    const V above = x * (z * b + a), below = (z + d) * z + c;
#if NETBAKE_VECTOR_BYTES == 64
    if constexpr (lanes_in<V> > 1) {
        V reciprocal = below;
        [&]() NETBAKE_INLINE { __asm__("vrcp14ps %0, %0" : "+v"(reciprocal)); }();
        return above * reciprocal;
    }
#endif
    return above / below;
}

/// Height * tanh(s / Width), which levels off just short of its limits.
template <int Width, int HeightDivisor = 1, class V>
NETBAKE_INLINE constexpr V rough_tanh(V s) noexcept {
    constexpr float w = Width, h = HeightDivisor;
    const V x = clamped(s, -4.1F * w, 4.1F * w);
    return rough_ratio(x, x * x, 170.039474F * w * w * w / h, 13.3662995F * w / h, 170.378816F * w * w * w * w,
                       69.3485659F * w * w);
}

struct rough_tansig : float_tansig {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return rough_tanh<1>(s);
    }
};

struct rough_bipolar : bipolar {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return rough_tanh<2>(s);
    }
};

struct rough_logsig : logsig {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        return rough_tanh<2, 2>(s) + 0.5F;
    }
};

struct rough_silu : silu {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const V x = clamped(s, -9, 9);
        return at_least(-9, s) * (rough_ratio(x, x * x, 789.308217F, 14.326855F, 3183.46699F, 312.983154F) + 0.5F);
    }
};

struct rough_gelu : gelu {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const V x = clamped(s, -3.25F, 3.25F);
        return at_least(-3.25, s) * (rough_ratio(x, x * x, 3687.86981F, 91.3885709F, 9008.98391F, 2000.F) + 0.5F);
    }
};

struct rough_elu : elu {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const V x = clamped(s, -7, 0);

        return at_least(0, s) + rough_ratio(x, x, 3.20816774F, -0.923808624F, 3.31124732F, -2.20179278F);
    }
};

struct rough_softplus : softplus {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const V x = lane_min(splat<V>(7), magnitude(s));
        return at_least(0, s) + 0.6933F + rough_ratio(x, x, -2.1765319F, -0.622176002F, 4.55608414F, 1.77247424F);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
