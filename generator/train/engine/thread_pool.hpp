// Threads that share the work of one training run. It comes in rounds that are too short to start a thread for.
#pragma once

#include <atomic>
#include <cstddef>
#include <thread>
#include <vector>

namespace netbake::generator {

class thread_pool {
public:
    /// The calling thread counts as one of them.
    explicit thread_pool(std::size_t threads);
    thread_pool(const thread_pool&) = delete;
    thread_pool& operator=(const thread_pool&) = delete;
    ~thread_pool();

    std::size_t size() const { return size_; }

    /// Calls f(k) on thread k for each thread, and waits for them all. f must not throw.
    template <class F>
    void run(const F& f) {
        const task call_f = [](const void* context, std::size_t thread) { (*static_cast<const F*>(context))(thread); };
        run(call_f, &f);
    }

private:
    /// A plain pointer, because variant.cpp calls `run` and must not instantiate std::function: see variant.hpp.
    using task = void (*)(const void* context, std::size_t thread);

    void run(task work, const void* context);
    void start_round(task work, const void* context);
    void serve(std::size_t thread);

    std::size_t size_;
    task work_ = nullptr;  ///< null asks the threads to end
    const void* context_ = nullptr;
    std::atomic<unsigned> rounds_started_ = 0;
    std::atomic<unsigned> still_working_ = 0;
    std::vector<std::jthread> threads_;  ///< last, so that they are joined before the rest is destroyed
};

}  // namespace netbake::generator
