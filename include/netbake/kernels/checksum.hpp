#pragma once

#include "vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Changes when any one number does. Zeros are skipped, because -ffast-math may drop their sign.
struct checksum {
    std::uint64_t value = 0, position = 1;

    template <class T>
    void add(T number) noexcept {
        std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t> bits = 0;
        std::memcpy(&bits, &number, sizeof number);
        if (std::is_integral_v<T> || bits << 1 != 0) value += position * bits;
        position += 2;
    }
    template <class T, size_t Count>
    void add(const T (&numbers)[Count]) noexcept {
        for (const T number : numbers) add(number);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
