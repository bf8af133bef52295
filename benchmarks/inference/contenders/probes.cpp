// Loops that do one thing at the processor's best rate, on the vectors that the flags under test allow.

#include <netbake/kernels/vector.hpp>

#include "contender.hpp"

namespace netbake::benchmarks {
namespace {

using vector = kernels::vec<scalar>;

/// Keeps a value in a register, and hides what it is.
template <class V>
[[gnu::always_inline]] inline void hide(V& value) {
#if defined(__x86_64__)
    asm volatile("" : "+v"(value));
#else
    asm volatile("" : "+w"(value));
#endif
}

template <std::size_t Chains, bool Multiplies>
std::size_t run_chains() {
    constexpr std::size_t turns = 2000;
    vector sums[Chains]{}, factor{};
    hide(factor);
    for (std::size_t turn = 0; turn < turns; ++turn) {
        NETBAKE_UNROLL
        for (vector& sum : sums) {
            sum = Multiplies ? sum * factor + factor : sum + factor;
            hide(sum);
        }
    }
    return turns * (Chains == 1 ? 1 : Chains * kernels::lanes_in<vector>);
}

template <std::size_t Streams>
std::size_t read_through(const void* memory, std::size_t bytes) {
    constexpr std::size_t stride = 512 / Streams;
    const std::size_t length = bytes / 512 * stride, turns = 65536 / bytes + 1;
    for (std::size_t turn = 0; turn < turns; ++turn) {
        for (std::size_t at = 0; at < length; at += stride) {
            NETBAKE_UNROLL
            for (std::size_t k = 0; k < 512; k += sizeof(vector)) {
                auto value =
                    kernels::load<vector>(static_cast<const char*>(memory) + k / stride * length + at + k % stride);
                hide(value);
            }
        }
        asm volatile("" ::: "memory");
    }
    return turns * length * Streams;
}

}  // namespace

const hardware_probes probes{run_chains<14, true>,
                             run_chains<1, true>,
                             run_chains<1, false>,
                             {read_through<1>, read_through<2>, read_through<4>}};

}  // namespace netbake::benchmarks
