// Running independent training runs side by side.
#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <vector>

namespace netbake::generator {

/// Calls `work` once on each of `count` threads, of which the caller's is one. Waits for all, and passes on what one
/// of them throws.
inline void run_on_threads(std::size_t count, const std::function<void()>& work) {
    std::vector<std::future<void>> others;
    for (std::size_t k = 1; k < count; ++k) others.push_back(std::async(std::launch::async, work));
    work();
    for (std::future<void>& other : others) other.get();
}

}  // namespace netbake::generator
